"""Train LEFISTA for each rate and depth."""

from proxfold.compressive.lefista.training import train_lefista
from proxfold.compressive.schedules import LefistaTraining
from proxfold.paper.images.reading import read_training
from proxfold.paper.images.trials import Training
from proxfold.paper.jobs.running import Task, run


def main(task: Task[Training[LefistaTraining]]) -> None:
    """Write all networks to one model file."""
    schedule, photographs = task.settings.schedule, read_training(task.paths["photographs"])
    weights = train_lefista(photographs, schedule, task.settings.seed, task.checkpoint)
    weights.to_file(schedule).save(task.out / "model.npz")


run(snakemake, Training[LefistaTraining], main)
