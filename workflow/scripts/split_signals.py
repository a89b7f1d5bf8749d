"""Split a user's signals into training, validation and test sets, and measure them."""

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.problems.config import Split
from proxfold.paper.problems.sets import Sets


def main(job: Job, split: Split, seed: int) -> None:
    Sets.read(job.input.operator, job.input.signals, split, seed).save(job.output.sets)


run(snakemake, main)
