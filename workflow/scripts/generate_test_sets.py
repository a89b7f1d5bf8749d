"""Draw the test sets of one photothermal problem."""

from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.sets import Sets
from proxfold.paper.photothermal.settings import SetsToDraw


def main(task: Task[SetsToDraw]) -> None:
    Sets.draw(task.settings).save(task.out)


run(snakemake, SetsToDraw, main)
