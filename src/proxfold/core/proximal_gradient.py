"""The one solver of min P(x) = ½‖Ax − y‖² + g(x), for fixed step counts and to a tolerance."""

import math
from collections import deque
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from proxfold.base.errors import DivergenceError
from proxfold.core.iteration import extrapolate
from proxfold.core.penalties import Penalty

# The gap costs as much as a step.
_STEPS_PER_CHECK = 8
_GROWTH, _BACKTRACK = 1.1, 0.8
# Over many decades, x would fall behind a penalty that kept relaxing at the first pace.
_FAST_RELAXATION, _FAST_STEPS, _SLOW_RELAXATION = 0.8, 30, 0.97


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
        self._dot = partial(_inner, sets=self._sets)
        self._residual = self._previous_residual = self._misfit(start) if start.any() else -data
        self.steps, self._t = 0, 0.0
        self._scale = self._dot(data, data) + self._dot(self._residual, self._residual)
        self._epsilon = float(np.finfo(start.dtype).eps)
        # A change in Ax below this is rounding, and says nothing of the curvature.
        self._rounding = (4 * self._epsilon) ** 2 * self._scale
        self._milestones = deque([Optimum(start, self._scale, np.inf, 0)], maxlen=2)
        self._pull: np.ndarray | None = None
        if rate is None:
            self._pull = self._back(-self._residual)
            rate = self._first_rate(self._pull)
        self._rate = rate
        self._stiffness = 1.0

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
        self._approach(limit // 2)
        while True:
            left = limit - self.steps
            self.advance(
                min(max(_STEPS_PER_CHECK, math.isqrt(self.steps)), left) if tolerance else left
            )
            objective, gap = self._certify()
            if np.all(gap <= tolerance) or self.steps >= limit or self._stands_still():
                return Optimum(self.signal, np.asarray(objective), np.asarray(gap), self.steps)
            if self.steps >= 1.25 * self._milestones[-1].steps:
                self._milestones.append(Optimum(self.signal, objective, gap, self.steps))

    def _approach(self, most_steps: int) -> None:
        """Begin with a stiffer penalty, which keeps x sparse and saves many steps."""
        conjugate = (
            None if self._pull is None or self.steps else self._penalty.conjugate(self._pull)
        )
        first = float(conjugate[0].max()) / 2 if conjugate else 0
        stiffness, count = first, 0
        with np.errstate(over="ignore", invalid="ignore"):
            while stiffness > 1 and count < most_steps:
                self._stiffness, count = stiffness, count + 1
                self._step()
                stiffness *= _FAST_RELAXATION if count < _FAST_STEPS else _SLOW_RELAXATION
        self._stiffness, self.steps = 1.0, self.steps + count

    def _step(self) -> None:
        t = (1 + math.sqrt(1 + 4 * self._t**2)) / 2
        momentum = (self._t - 1) / t if self._accelerated and self._t > 1 else None
        point = extrapolate(self.signal, self._previous, momentum)
        misfit = extrapolate(self._residual, self._previous_residual, momentum)
        rate = self._rate
        descent = self._back(-rate * misfit)
        while True:
            signal = self._penalty.prox(point + descent, self._stiffness * rate)
            residual = self._misfit(signal)
            if not self._adapts or self._accepts(move := signal - point, residual - misfit):
                break
            descent, rate = descent * (self._rate / rate), self._rate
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

    def _first_rate(self, gradient: np.ndarray) -> float:
        """Return the inverse of the curvature along the gradient."""
        if not gradient.any():
            gradient = np.random.default_rng(0).standard_normal(gradient.shape)
        direction = (gradient / np.abs(gradient).max()).astype(self.signal.dtype)
        change = np.asarray(self._operator.forward(direction))
        bend = float(np.vdot(change, change).real)
        return float(np.vdot(direction, direction).real) / bend if bend else 1.0

    def _certify(self) -> tuple[Any, Any]:
        pull, sets = self._back(-self._residual), self._sets
        objective, gap = certificate(
            self._penalty, self.signal, self._residual, self._data, pull, sets
        )
        return objective, self._estimated_gap(objective) if gap is None else gap

    def _estimated_gap(self, objective: Any) -> Any:
        """Judge what is still to come by what about the last third of the steps has brought."""
        earlier, size = self._milestones[0], abs(objective) + self._epsilon * self._scale + 1e-300
        # (z − x) / rate is nearly a subgradient of P.
        slope = self._norm(self.signal - self._point) / self._rate
        way = self._norm(self.signal - earlier.signal)
        fall = np.maximum(slope * way, abs(earlier.objective - objective))
        # Under a weak penalty P hardly falls at first, however far away the optimum is.
        gap = np.maximum(fall / size, (slope * self._norm(self.signal) / size) ** 2)
        return np.where(abs(objective) <= self._rounding, 0, gap)

    def _stands_still(self) -> bool:
        way = self._norm(self.signal - self._milestones[0].signal)
        return bool(np.all(way <= 4 * self._epsilon * self._norm(self.signal)))

    def _norm(self, values: np.ndarray) -> Any:
        return np.sqrt(self._dot(values, values))

    def _misfit(self, signal: np.ndarray) -> np.ndarray:
        return np.asarray(self._operator.forward(signal), self._data.dtype) - self._data

    def _back(self, data: np.ndarray) -> np.ndarray:
        return np.asarray(self._operator.adjoint(data), self.signal.dtype)


def certificate(
    penalty: Penalty,
    signal: np.ndarray,
    residual: np.ndarray,
    data: np.ndarray,
    pull: np.ndarray,
    sets: tuple[int, ...] = (),
) -> tuple[Any, Any]:
    """Return P(x), and the duality gap over it if the penalty's conjugate is known.

    The residual is Ax − y, and the pull Aᵀ(y − Ax). The dual point is a multiple of y − Ax.
    """
    rows, misfit = (*sets, -1), _inner(residual, residual, sets) / 2
    objective = misfit + penalty.terms(signal).reshape(rows).sum(-1, float)
    if not (conjugate := penalty.conjugate(pull)):
        return objective, None
    overshoot, terms = (part.reshape(rows) for part in conjugate)
    share = 1 / overshoot.max(-1, initial=1).astype(float)
    dual = -share * _inner(residual, data, sets) - share**2 * misfit - terms.sum(-1)
    return objective, (objective - dual) / (objective + 1e-300)


def _inner(first: np.ndarray, second: np.ndarray, sets: tuple[int, ...]) -> Any:
    """Return the real inner product within each set."""
    if not sets:
        return np.vdot(first, second).item().real
    return np.vecdot(first.reshape(*sets, -1), second.reshape(*sets, -1)).real.astype(float)
