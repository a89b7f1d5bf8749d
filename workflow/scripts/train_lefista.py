"""Train LEFISTA for each rate and depth."""

from proxfold.compressive.lefista.training import train_lefista
from proxfold.compressive.schedules import LefistaTraining
from proxfold.paper.history import save_history
from proxfold.paper.images.reading import read_training
from proxfold.paper.jobs.running import Job, run


def main(job: Job, schedule: LefistaTraining, seed: int) -> None:
    """Write all networks to one model file."""
    photographs = read_training(job.input.photographs)
    weights, history = train_lefista(photographs, schedule, seed, job.checkpoint)
    weights.to_file(schedule).save(job.output.model)
    save_history(history, job.output.history)


run(snakemake, main)
