"""Train the denoiser of ``ampnet``."""

from proxfold.compressive.ampnet.training import train_denoiser
from proxfold.compressive.schedules import DenoiserTraining
from proxfold.paper.images.reading import read_training
from proxfold.paper.jobs.running import Job, run


def main(job: Job, schedule: DenoiserTraining, seed: int) -> None:
    photographs = read_training(job.input.photographs)
    train_denoiser(photographs, schedule, seed, job.checkpoint).save(job.output.model)


run(snakemake, main)
