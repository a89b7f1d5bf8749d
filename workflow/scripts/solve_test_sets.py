"""Tune classical solvers, if asked, and score them on a photothermal problem's test sets."""

from proxfold.paper.baseline import Baseline
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import write_scores
from proxfold.paper.photothermal.baselines import score_baseline
from proxfold.paper.photothermal.sets import Sets


def main(job: Job, solvers: list[Baseline]) -> None:
    sets = Sets.load(job.input.sets)
    scores = [score_baseline(baseline, sets) for baseline in solvers]
    write_scores(job.output.scores, sets.settings.name, scores)


run(snakemake, main)
