"""Draw the test sets of one photothermal problem."""

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.photothermal.sets import Sets
from proxfold.paper.photothermal.settings import SetsToDraw


def main(job: Job, sets: SetsToDraw) -> None:
    Sets.draw(sets).save(job.output.sets)


run(snakemake, main)
