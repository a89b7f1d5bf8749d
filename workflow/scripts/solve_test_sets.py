"""Tune a classical solver, if asked, and score it on a photothermal problem's test sets."""

import numpy as np

from proxfold.paper.baseline import Baseline
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import write_nmse
from proxfold.paper.photothermal.baselines import score_baseline
from proxfold.paper.photothermal.sets import Sets


def main(task: Task[Baseline]) -> None:
    sets = Sets.load(task.input("sets"))
    results, example = score_baseline(task.settings, sets)
    write_nmse(task.out, sets.settings.name, results)
    np.savez(task.out / "examples.npz", allow_pickle=False, **{task.settings.name: example})


run(snakemake, Baseline, main)
