"""The classical solvers in the resolution study, each with the best of some thresholds."""

from proxfold.core.classical import ClassicalName
from proxfold.paper.covnet.study import Method, score_trial
from proxfold.paper.covnet.trials import BaselineStudy
from proxfold.photothermal.self_tuned import STEPS, smoothed_pattern, solve


def tuned_solver(study: BaselineStudy, name: ClassicalName) -> tuple[Method, float]:
    """Return the solver and its threshold, chosen on validation plates."""
    tuning, candidates = study.tuning, study.tuning.thresholds[name]
    validation = study.trial.changed({"plates": tuning.validation_plates})

    def solver(threshold: float) -> Method:
        steps = tuning.steps.get(name, STEPS)
        return lambda data: (smoothed_pattern(data, solve(data, name, steps, threshold)), None)

    def merit(threshold: float) -> float:
        """Pairs resolved on a plate, less its false splits and its false calls."""
        rows = score_trial(validation, solver(threshold), study.seed, "validation")
        net = (rows["resolved_share"] - rows["false_split_share"]).sum()
        return float(net - rows["false_calls_per_plate"].mean())

    best = max(candidates, key=merit) if candidates[1:] else candidates[0]
    return solver(best), best
