"""Train the denoiser of ``ampnet``."""

from proxfold.compressive.ampnet.training import train_denoiser
from proxfold.compressive.schedules import DenoiserTraining
from proxfold.paper.history import save_history
from proxfold.paper.images.reading import read_training
from proxfold.paper.jobs.running import Job, run


def main(job: Job, schedule: DenoiserTraining, seed: int) -> None:
    photographs = read_training(job.input.photographs)
    model, history = train_denoiser(photographs, schedule, seed, job.checkpoint)
    model.save(job.output.model)
    save_history(history, job.output.history)


run(snakemake, main)
