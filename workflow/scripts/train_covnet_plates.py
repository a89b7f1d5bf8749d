"""Train the covariance network that ships in the package."""

from proxfold.paper.jobs.running import Task, run
from proxfold.photothermal.covnet.plate_training import train_for_plates
from proxfold.photothermal.covnet.recipe import PlateRecipe


def main(task: Task[PlateRecipe]) -> None:
    train_for_plates(task.settings, checkpoint=task.checkpoint).save(task.out / "model.npz")


run(snakemake, PlateRecipe, main)
