"""A sparse solution under a large matrix, found on the few columns that matter.

Each round solves the problem on the columns in use and on those that the residual pulls hardest.
The gap is always that of the whole problem.
"""

import numpy as np

from proxfold.core.operators import Dense
from proxfold.core.penalties import Penalty, Sparsity
from proxfold.core.proximal_gradient import Optimum, ProximalGradient, certificate

# A smaller matrix stays in the processor's cache, where its products cost little.
_LEAST_ENTRIES = 2**18
_FIRST_COLUMNS = 64


def suits(operator: object, penalty: Penalty, sets: int) -> bool:
    """Return whether this is one problem on a large matrix, whose columns can be left out."""
    return (
        isinstance(operator, Dense)
        and operator.matrix.size >= _LEAST_ENTRIES
        and isinstance(penalty, Sparsity)
        and (penalty.size is not None or -1 not in penalty.axes)
        and np.ndim(penalty.weight) == 0
        and penalty.weight > 0
        and sets == 0
    )


def converge(
    operator: Dense,
    data: np.ndarray,
    penalty: Sparsity,
    signal: np.ndarray,
    tolerance: float,
    limit: int,
) -> Optimum:
    """Do as ``ProximalGradient.converge`` does, from this signal, which is overwritten."""
    matrix, width = operator.matrix.reshape(-1, *operator.shape), penalty.size or 1
    units, count, steps = signal.shape[-1] // width, _FIRST_COLUMNS // width + 1, 0
    residual = operator.forward(signal) - data if signal.any() else -data
    precise = False
    while True:
        pull = operator.adjoint(-residual)
        objective, gap = certificate(penalty, signal, residual, data, pull)
        if gap <= tolerance or steps >= limit:
            return Optimum(signal, np.asarray(objective), np.asarray(gap), steps)
        in_use = signal.reshape(-1, units, width).any(axis=(0, 2))
        urgency = np.where(
            in_use, np.inf, penalty.pull_lengths(pull).reshape(-1, units).max(axis=0)
        )
        wanted = int(np.sum(urgency > penalty.weight))
        count = max(count, min(2 * wanted, 4 * int(in_use.sum())))
        # Past this share the rounds save little. With nothing left to add, rounding is the limit.
        if 2 * count > units or (precise and wanted == in_use.sum()):
            rest = ProximalGradient(operator, data, penalty, signal).converge(
                tolerance, limit - steps
            )
            return rest._replace(steps=steps + rest.steps)
        chosen = np.sort(np.argpartition(-urgency, count)[:count])
        columns = (chosen[:, None] * width + np.arange(width)).ravel()
        few, precise = Dense(matrix.take(columns, -1)), 2 * wanted <= count
        run = ProximalGradient(few, data, penalty, signal[..., columns])
        part = run.converge(
            tolerance / 2 if precise else max(gap / 10, tolerance / 2), limit - steps
        )
        signal[..., columns], steps = part.signal, steps + part.steps
        residual = few.forward(part.signal) - data
