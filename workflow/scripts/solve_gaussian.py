"""Score the classical solvers of case 1, and the limit of a known support."""

from proxfold.gaussian.limit import known_support_estimates
from proxfold.paper.baseline import Baseline
from proxfold.paper.gaussian.baselines import score_baseline
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import write_scores


def main(job: Job, solvers: list[Baseline]) -> None:
    sets = Sets.load(job.input.sets)
    scores = [score_baseline(baseline, sets) for baseline in solvers]
    limit = known_support_estimates(sets.matrix, sets.draws, sets.settings.problem.noise)
    scores.append(([sets.score("known_support", [0], [limit])], limit[0]))
    write_scores(job.output.scores, sets.settings.name, scores)


run(snakemake, main)
