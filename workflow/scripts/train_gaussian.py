"""Train one unfolded network for case 1."""

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.gaussian.lbista import Lbista
from proxfold.gaussian.recipe import Recipe
from proxfold.paper.jobs.running import Task, run


def main(task: Task[Recipe]) -> None:
    Lbista(task.settings).train_into(task.out, task.checkpoint)


run(snakemake, Recipe, main)
