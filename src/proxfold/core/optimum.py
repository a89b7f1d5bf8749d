"""The group lasso's optimum: a classical solver's steps, restarted and stopped by their results.

    P(x) = ½‖Ax − y‖² + w‖x‖₂,₁ + ½w₂‖x‖²

A solver's threshold λ and ridge λ₂ stand for the weights w = λ‖A‖² / step and w₂ = λ₂‖A‖² / step.
"""

from typing import NamedTuple

import numpy as np
from keras import ops

from proxfold.core.backend import Tensor, array, compiled, tensor
from proxfold.core.solver import Solver

# The gap costs as much as a step.
_STEPS_PER_CHECK = 10


class Optimum(NamedTuple):
    """The result for each set of data.

    Attributes:
        signal: x, with shape (..., block size, positions).
        objective: P(x), with shape (...).
        gap: The duality gap over P(x): the share by which P(x) can at most still fall.
        steps: How many were taken.
    """

    signal: np.ndarray
    objective: np.ndarray
    gap: np.ndarray
    steps: int


class Minimiser:
    """Runs a solver until the duality gap is small, or else to the end of the solver's steps.

    Each set's momentum starts anew whenever it points uphill (O'Donoghue and Candès, 2015).
    """

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self._run = compiled(self._loop, fuse=True)

    def __call__(
        self, data: np.ndarray, tolerance: float = 1e-3, threshold: float | None = None
    ) -> Optimum:
        """Stop once every set's gap is within the tolerance. In float32 it ends near 1e-6."""
        level = self.solver.settings.threshold if threshold is None else threshold
        *results, steps = map(array, self._run(tensor(data), tensor([level, tolerance])))
        signal, objective, gap = results
        return Optimum(signal, objective, gap, int(steps))

    def _loop(self, data: Tensor, limits: Tensor) -> Tensor:
        solver, threshold, tolerance = self.solver, limits[0], limits[1]

        def advance(_: Tensor, state: Tensor) -> Tensor:
            current, previous, age = state
            momentum = ops.take(solver.momenta, age)
            following = solver.step(data, threshold, momentum)(current, previous)
            move = following - current
            against = (momentum * (current - previous) - move) * move
            uphill = ops.sum(against, axis=(-2, -1), keepdims=True) > 0
            return following, current, ops.where(uphill, 0, age + 1)

        def unfinished(state: Tensor, objective: Tensor, gap: Tensor, steps: Tensor) -> Tensor:
            return ops.logical_and(steps < solver.settings.steps, ops.any(gap > tolerance))

        def run_and_check(state: Tensor, objective: Tensor, gap: Tensor, steps: Tensor) -> Tensor:
            last = ops.minimum(steps + _STEPS_PER_CHECK, solver.settings.steps)
            state = ops.fori_loop(steps, last, advance, state)
            return state, *self._certify(state[0], data, threshold), last

        zero = ops.zeros_like(solver.operator.adjoint(data))
        state = zero, zero, ops.zeros_like(zero[..., :1, :1], "int32")
        unknown = zero[..., 0, 0] + np.inf
        state, *rest = ops.while_loop(
            unfinished, run_and_check, (state, unknown, unknown, ops.zeros((), "int32"))
        )
        return state[0], *rest

    def _certify(self, signal: Tensor, data: Tensor, threshold: Tensor) -> tuple[Tensor, Tensor]:
        """Return P(x) and the relative gap, with the residual as the dual point."""
        operator, settings = self.solver.operator, self.solver.settings
        weight, ridge = threshold / self.solver.rate, settings.ridge / self.solver.rate
        sets = signal.shape[:-2]

        def total(values: Tensor) -> Tensor:
            return ops.sum(ops.reshape(values, (*sets, -1)), axis=-1)

        residual = data - operator.forward(signal)
        pull = operator.adjoint(residual)
        pulls, norms = _norms(ops.relu(pull) if settings.nonnegative else pull), _norms(signal)
        misfit, overlap = total(residual**2) / 2, total(residual * data)
        objective = misfit + total(weight * norms + ridge / 2 * norms**2)
        if ridge:
            dual = overlap - misfit - total(ops.relu(pulls - weight) ** 2) / (2 * ridge)
        else:
            strongest = ops.max(pulls, axis=-1)
            scale = ops.where(strongest > weight, weight / strongest, 1)
            dual = scale * overlap - scale**2 * misfit
        return objective, ops.divide_no_nan(objective - dual, objective)


def _norms(signal: Tensor) -> Tensor:
    return ops.sqrt(ops.sum(ops.square(signal), axis=-2))
