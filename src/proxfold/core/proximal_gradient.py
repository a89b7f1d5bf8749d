"""The one solver of min P(x) = ½‖Ax − y‖² + g(x), for fixed step counts and to a tolerance."""

import math
from collections import deque
from typing import Any, NamedTuple

import numpy as np

from proxfold.base.errors import DivergenceError
from proxfold.core.iteration import extrapolate
from proxfold.core.penalties import Penalty

# The gap costs as much as a step.
_STEPS_PER_CHECK = 5
_GROWTH, _BACKTRACK = 1.1, 0.8


class Optimum(NamedTuple):
    """The result for each set of data.

    Attributes:
        signal: x.
        objective: P(x), with one value for each independent set.
        gap: The share by which P(x) can at most still fall. For ℓ₁, groups and the elastic net it
            is the duality gap over P(x). For other penalties it is estimated from the progress.
        steps: How many were taken.
    """

    signal: np.ndarray
    objective: Any
    gap: Any
    steps: int


class ProximalGradient:
    """ISTA or FISTA, under way.

    With a rate it takes the textbook's steps. Without one it adapts: each step is as long as the
    curvature along it allows, and the momentum starts anew when it points uphill (O'Donoghue and
    Candès, 2015). That costs no more products with A, since Az − y is extrapolated as z is.

    Args:
        operator: Has ``forward`` and ``adjoint``.
        data: y.
        penalty: g, prepared for the signals.
        start: The first x.
        sets: This many leading axes count problems that are independent of each other.
        rate: The steps' length, at most 1 / ‖A‖² with momentum.
        accelerated: Whether steps extrapolate.
    """

    def __init__(
        self,
        operator: Any,
        data: np.ndarray,
        penalty: Penalty,
        start: np.ndarray,
        *,
        sets: int = 0,
        rate: float | None = None,
        accelerated: bool = True,
    ) -> None:
        self._operator, self._data, self._penalty = operator, data, penalty
        self._sets, self._adapts, self._accelerated = data.shape[:sets], rate is None, accelerated
        self.signal = self._previous = self._point = start
        self._residual = self._previous_residual = self._misfit(start)
        self.steps, self._t = 0, 0.0
        self._scale = self._dot(data, data) + self._dot(self._residual, self._residual)
        self._epsilon = float(np.finfo(start.dtype).eps)
        # A change in Ax below this is rounding, and says nothing of the curvature.
        self._rounding = (4 * self._epsilon) ** 2 * self._scale
        self._milestones = deque([Optimum(start, self._scale, np.inf, 0)], maxlen=2)
        self._rate = self._first_rate() if rate is None else rate

    def advance(self, steps: int) -> np.ndarray:
        """Take this many more steps, and return x."""
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in range(steps):
                self._step()
            self.steps += steps
            if not self._adapts and not np.all(
                self._dot(self._residual, self._residual) <= 4 * self._scale
            ):
                raise DivergenceError(
                    f"the iteration diverged within {self.steps} steps: the operator's norm is too "
                    "low, the step is too long, or the adjoint is wrong"
                )
        return self.signal

    def converge(self, tolerance: float, limit: int) -> Optimum:
        """Go on until each set's gap is within the tolerance, x stands still, or to the limit."""
        while True:
            self.advance(min(max(_STEPS_PER_CHECK, math.isqrt(self.steps)), limit - self.steps))
            objective, gap = self._certify()
            reached = tolerance and np.all(gap <= tolerance)
            if reached or self.steps >= limit or self._stands_still():
                return Optimum(self.signal, np.asarray(objective), np.asarray(gap), self.steps)
            if self.steps >= 1.25 * self._milestones[-1].steps:
                self._milestones.append(Optimum(self.signal, objective, gap, self.steps))

    def _step(self) -> None:
        t = (1 + math.sqrt(1 + 4 * self._t**2)) / 2
        momentum = (self._t - 1) / t if self._accelerated and self._t > 1 else None
        point = extrapolate(self.signal, self._previous, momentum)
        misfit = extrapolate(self._residual, self._previous_residual, momentum)
        while True:
            descended = self._back(-self._rate * misfit) + point
            signal = self._penalty.prox(descended, self._rate)
            residual = self._misfit(signal)
            if not self._adapts or self._accepts(move := signal - point, residual - misfit):
                break
        if self._adapts and np.vdot(move, signal - self.signal).real < 0:
            t = 1.0
        self.signal, self._previous, self._point = signal, self.signal, point
        self._residual, self._previous_residual, self._t = residual, self._residual, t

    def _accepts(self, move: np.ndarray, change: np.ndarray) -> bool:
        """Return whether the step was short enough for the curvature, and set the next rate."""
        length, bend = self._dot(move, move), self._dot(change, change) - self._rounding
        excess = self._rate * bend / (length + 1e-300)
        excess = float(excess.max() if self._sets else excess)
        if excess <= 1.001:
            if excess > 0:
                self._rate *= min(_GROWTH, max(_BACKTRACK / excess, 1))
            return True
        self._rate *= _BACKTRACK / excess
        if not self._rate > 0:
            raise DivergenceError(
                f"the iteration diverged after {self.steps} steps: the operator or the penalty "
                "returns values that are not finite, or that differ from call to call"
            )
        return False

    def _first_rate(self) -> float:
        """Return the inverse of the curvature along the gradient."""
        gradient = self._back(self._residual)
        if not gradient.any():
            gradient = np.random.default_rng(0).standard_normal(gradient.shape)
        direction = (gradient / np.abs(gradient).max()).astype(self.signal.dtype)
        change = np.asarray(self._operator.forward(direction))
        bend = float(np.vdot(change, change).real)
        return float(np.vdot(direction, direction).real) / bend if bend else 1.0

    def _certify(self) -> tuple[Any, Any]:
        """Return P(x) and the relative gap, with y − Ax as the dual point."""
        residual, rows = self._residual, (*self._sets, -1)
        misfit = self._dot(residual, residual) / 2
        objective = misfit + self._penalty.terms(self.signal).reshape(rows).sum(-1, float)
        if conjugate := self._penalty.conjugate(self._back(-residual)):
            overshoot, terms = (part.reshape(rows) for part in conjugate)
            share = 1 / overshoot.max(-1, initial=1).astype(float)
            dual = -share * self._dot(residual, self._data) - share**2 * misfit - terms.sum(-1)
            return objective, (objective - dual) / (objective + 1e-300)
        return objective, self._estimated_gap(objective)

    def _estimated_gap(self, objective: Any) -> Any:
        """Judge what is still to come by what about the last third of the steps has brought."""
        earlier, size = self._milestones[0], abs(objective) + self._epsilon * self._scale + 1e-300
        # (z − x) / rate is nearly a subgradient of P.
        slope = self._norm(self.signal - self._point) / self._rate
        way = self._norm(self.signal - earlier.signal)
        fall = np.maximum(slope * way, abs(earlier.objective - objective))
        # Under a weak penalty P hardly falls at first, however far away the optimum is.
        return np.maximum(fall / size, (slope * self._norm(self.signal) / size) ** 2)

    def _stands_still(self) -> bool:
        way = self._norm(self.signal - self._milestones[0].signal)
        return bool(np.all(way <= 4 * self._epsilon * self._norm(self.signal)))

    def _norm(self, values: np.ndarray) -> Any:
        return np.sqrt(self._dot(values, values))

    def _misfit(self, signal: np.ndarray) -> np.ndarray:
        return np.asarray(self._operator.forward(signal), self._data.dtype) - self._data

    def _back(self, data: np.ndarray) -> np.ndarray:
        return np.asarray(self._operator.adjoint(data), self.signal.dtype)

    def _dot(self, first: np.ndarray, second: np.ndarray) -> Any:
        """Return the real inner product within each set."""
        if not self._sets:
            return float(np.vdot(first, second).real)
        rows = (*self._sets, -1)
        return np.vecdot(first.reshape(rows), second.reshape(rows)).real.astype(float)
