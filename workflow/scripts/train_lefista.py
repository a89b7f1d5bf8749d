"""Train LEFISTA for each rate and depth."""

from proxfold.compressive.lefista.training import train_lefista
from proxfold.compressive.schedules import LefistaTraining
from proxfold.paper.images.reading import read_training
from proxfold.paper.jobs.running import Job, run


def main(job: Job, schedule: LefistaTraining, seed: int) -> None:
    """Write all networks to one model file."""
    weights = train_lefista(read_training(job.input.photographs), schedule, seed, job.checkpoint)
    weights.to_file(schedule).save(job.output.model)


run(snakemake, main)
