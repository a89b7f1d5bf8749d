"""Tune classical solvers, if asked, and score them on a photothermal problem's test sets."""

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.paper.baseline import Baselines
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import write_scores
from proxfold.paper.photothermal.baselines import score_baseline
from proxfold.paper.photothermal.sets import Sets


def main(task: Task[Baselines]) -> None:
    sets = Sets.load(task.input("sets"))
    scores = [score_baseline(baseline, sets) for baseline in task.settings.baselines]
    write_scores(task.out, sets.settings.name, scores)


run(snakemake, Baselines, main)
