"""Train the denoiser of ``ampnet``."""

from proxfold.compressive.ampnet.training import train_denoiser
from proxfold.compressive.schedules import DenoiserTraining
from proxfold.paper.images.reading import read_training
from proxfold.paper.images.trials import Training
from proxfold.paper.jobs.running import Task, run


def main(task: Task[Training[DenoiserTraining]]) -> None:
    """Write the model file."""
    settings, photographs = task.settings, read_training(task.paths["photographs"])
    model = train_denoiser(photographs, settings.schedule, settings.seed, task.checkpoint)
    model.save(task.out / "model.npz")


run(snakemake, Training[DenoiserTraining], main)
