"""The methods that a user's networks must beat, each tuned without the test set."""

import numpy as np

from proxfold.base.progress import Progress
from proxfold.core.optimum import minimise
from proxfold.core.penalties import L1, Group
from proxfold.paper.baseline import tuned_threshold
from proxfold.paper.nmse import Errors
from proxfold.paper.problems.sets import Sets, energies

# More validation signals hardly move the best weight, and each costs as much as a test signal.
_TUNING_SIGNALS = 100
_TOLERANCE = 1e-5


def score_fista(sets: Sets, block: int, layers: int, steps: int) -> Errors:
    """Score FISTA at several numbers of steps, with the weight tuned anew for each.

    It is told what the training signals show: that they are real, or never negative.
    """
    real = not np.iscomplexobj(sets.training)
    nonnegative = bool(real and sets.training.min() >= 0)
    data, signals = (part[:_TUNING_SIGNALS] for part in sets.validation)

    def solved(data: np.ndarray, weight: float, count: int) -> np.ndarray:
        penalty = (
            Group(weight, block, nonnegative=nonnegative)
            if block > 1
            else L1(weight, nonnegative=nonnegative)
        )
        options = {"real": real, "steps": count, "tolerance": _TOLERANCE}
        return minimise(sets.matrix, data, penalty, **options).signal  # type: ignore[arg-type]

    counts = sorted({min(layers, steps), *np.geomspace(1, steps, 7).round().astype(int).tolist()})
    # No signal is left above a weight of max |Aᴴy|.
    weight = 0.03 * float(np.median(np.abs(data @ sets.matrix.conj()).max(axis=1)))
    estimates, progress = [], Progress()
    for count in counts:
        weight = tuned_threshold(
            weight,
            lambda trial, n=count: energies(solved(data, trial, n) - signals).sum(),  # type: ignore[misc]
        )
        estimates.append(solved(sets.test.data, weight, count))
        progress.report(f"FISTA with {count} steps: weight {weight:.3g}")
    name = "nonneg_fista" if nonnegative else "fista"
    return sets.score(name, counts, estimates)._replace(threshold=weight)


def score_linear(sets: Sets) -> Errors:
    """Score the best linear estimate for the training signals' mean and covariance.

    Few signals give a poor covariance, so it is shrunk towards a multiple of the identity, by the
    share that does best on the validation set.
    """
    matrix = sets.matrix.astype(np.result_type(sets.matrix, sets.training, float))
    mean = sets.training.mean(axis=0, dtype=np.result_type(sets.training, float))
    centred = sets.training - mean
    variance = np.mean(np.abs(centred) ** 2)
    if np.iscomplexobj(matrix) and not np.iscomplexobj(mean):
        # For real signals, the real and imaginary parts are twice as many real measurements.
        def parts(values: np.ndarray) -> np.ndarray:
            return np.sqrt(2) * np.concatenate([values.real, values.imag], axis=-1)

        matrix = parts(matrix.T).T
    else:
        parts = np.asarray  # type: ignore[assignment]
    with_data = centred.T @ (centred @ matrix.T).conj() / len(centred)

    def estimate(data: np.ndarray, share: float) -> np.ndarray:
        cross = (1 - share) * with_data + share * variance * matrix.conj().T
        covariance = matrix @ cross + sets.noise**2 * np.eye(len(matrix))
        return mean + (cross @ np.linalg.solve(covariance, (parts(data) - matrix @ mean).T)).T

    data, signals = sets.validation
    shares = (1e-4, 1e-3, 0.01, 0.1, 0.3, 0.6, 1)
    best = min(shares, key=lambda share: energies(estimate(data, share) - signals).sum())
    return sets.score("linear_mmse", [1], [estimate(sets.test.data, best)])
