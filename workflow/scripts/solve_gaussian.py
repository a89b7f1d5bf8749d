"""Score the classical solvers of case 1, and the limit of a known support."""

import numpy as np

from proxfold.gaussian.limit import known_support_estimates
from proxfold.paper.baseline import Baselines
from proxfold.paper.gaussian.baselines import score_baseline
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import write_nmse


def main(task: Task[Baselines]) -> None:
    sets, results, examples = Sets.load(task.input("sets")), [], {}
    for baseline in task.settings.baselines:
        errors, examples[baseline.name] = score_baseline(baseline, sets)
        results.append(errors)
    limit = known_support_estimates(sets.matrix, sets.draws, sets.settings.problem.noise)
    write_nmse(task.out, sets.settings.name, [*results, sets.score("known_support", [0], [limit])])
    np.savez(task.out / "examples.npz", allow_pickle=False, **examples)


run(snakemake, Baselines, main)
