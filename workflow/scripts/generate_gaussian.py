"""Draw the test sets of case 1 at one block size."""

from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.gaussian.settings import SetsToDraw
from proxfold.paper.jobs.running import Task, run


def main(task: Task[SetsToDraw]) -> None:
    Sets.draw(task.settings).save(task.out)


run(snakemake, SetsToDraw, main)
