"""Train one unfolded network for case 2."""

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.paper.jobs.running import Task, run
from proxfold.photothermal.lbista import Lbista
from proxfold.photothermal.recipe import Recipe


def main(task: Task[Recipe]) -> None:
    Lbista(task.settings).train_into(task.out, task.checkpoint)


run(snakemake, Recipe, main)
