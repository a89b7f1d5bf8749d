"""Draw the test sets of case 1 at one block size."""

from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.gaussian.settings import SetsToDraw
from proxfold.paper.jobs.running import Job, run


def main(job: Job, sets: SetsToDraw) -> None:
    Sets.draw(sets).save(job.output.sets)


run(snakemake, main)
