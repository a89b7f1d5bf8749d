"""The classical solvers on case 1: with the paper's threshold, and tuned on validation data."""

from proxfold.base.streams import stream
from proxfold.core.operators import Dense
from proxfold.core.solver import Solver
from proxfold.paper.baseline import Baseline, tuned_threshold
from proxfold.paper.gaussian.sets import Sets, energies
from proxfold.paper.nmse import Scored, step_counts


def score_baseline(baseline: Baseline, sets: Sets) -> Scored:
    """Return a solver's errors on the test sets, and its estimate of the first."""
    problem, threshold = sets.settings.problem, baseline.solver.threshold
    solver, counts = Solver(Dense(sets.matrix), baseline.solver), step_counts(baseline.solver.steps)
    if baseline.validation_sets:
        rng = stream(problem.seed, "validation", 1)
        signals, data = problem.draw(sets.matrix, rng, baseline.validation_sets)
        threshold = tuned_threshold(threshold, lambda t: energies(solver(data, t) - signals).sum())
    estimates = list(solver.iterates(sets.draws.data, counts, threshold))
    errors = sets.score(baseline.name, counts, estimates)
    return [errors._replace(threshold=threshold)], estimates[-1][0]
