"""Tune FISTA and the linear estimate on a user's problem, and score them on the test set."""

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import write_nmse
from proxfold.paper.problems.baselines import score_fista, score_linear
from proxfold.paper.problems.sets import Sets


def main(job: Job, problem: str, block: int, layers: int, steps: int) -> None:
    sets = Sets.load(job.input.sets)
    results = [score_fista(sets, block, layers, steps), score_linear(sets)]
    write_nmse(job.output.scores, problem, results)


run(snakemake, main)
