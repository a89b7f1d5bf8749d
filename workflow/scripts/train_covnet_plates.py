"""Train the covariance network that ships in the package."""

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.paper.jobs.running import Task, run
from proxfold.photothermal.covnet.recipe import PlateRecipe
from proxfold.photothermal.covnet.training import train_for_plates


def main(task: Task[PlateRecipe]) -> None:
    train_for_plates(task.settings, checkpoint=task.checkpoint).save(task.out / "model.npz")


run(snakemake, PlateRecipe, main)
