"""Score the classical solvers of case 1, and the limit of a known support."""

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.gaussian.limit import known_support_estimates
from proxfold.paper.baseline import Baselines
from proxfold.paper.gaussian.baselines import score_baseline
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import write_scores


def main(task: Task[Baselines]) -> None:
    sets = Sets.load(task.input("sets"))
    scores = [score_baseline(baseline, sets) for baseline in task.settings.baselines]
    limit = known_support_estimates(sets.matrix, sets.draws, sets.settings.problem.noise)
    scores.append(([sets.score("known_support", [0], [limit])], limit[0]))
    write_scores(task.out, sets.settings.name, scores)


run(snakemake, Baselines, main)
