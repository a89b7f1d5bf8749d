"""Total variation along any axes, with its proximal map (Beck and Teboulle, 2009).

    prox(v) = clip(v − step · Dᵀp)      for the field p, |p| ≤ weight, that solves the dual problem

D takes the differences between neighbours. The dual problem is solved by FISTA, from the field that
the call before left behind, and only as precisely as the solver's own progress calls for.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from proxfold.base.errors import InputError
from proxfold.core.iteration import extrapolate
from proxfold.core.momentum import fista_momenta
from proxfold.core.ops import energy
from proxfold.core.penalties import Penalty

_STEPS_PER_CHECK = 3
# The dual steps end once they change the result by this share of its move since the call before.
_PRECISION = 0.15


class TotalVariation(Penalty):
    """weight · Σ |∇x|, which favours signals that are constant in pieces.

    Args:
        weight: A number, or one for each value, on its differences to the next along each axis.
        axes: Of the result, along which differences are taken. By default all of one signal's.
        isotropic: |∇x| is the gradient's length. Otherwise it is the sum of its parts' sizes.
        nonnegative: Hold x real and at or above zero.
        upper: Hold x real and at or below this.
        inner_steps: The most steps on the dual problem in each of the solver's steps.
    """

    def __init__(
        self,
        weight: ArrayLike,
        axes: int | Sequence[int] | None = None,
        *,
        isotropic: bool = True,
        nonnegative: bool = False,
        upper: float | None = None,
        inner_steps: int = 60,
    ) -> None:
        super().__init__(weight, nonnegative)
        if upper is not None and not upper > (0 if nonnegative else -np.inf):
            raise InputError(f"upper = {upper} leaves no room for the signal")
        self.axes = () if axes is None else tuple(np.atleast_1d(axes).tolist())
        self.isotropic, self.upper = isotropic, upper
        self._momenta = fista_momenta(inner_steps + 1)[1:].tolist()
        self._field: np.ndarray | None = None

    @property
    def real(self) -> bool:
        """Whether the signal is held real."""
        return self.nonnegative or self.upper is not None

    def prepared(self, signals: np.ndarray, ndim: int) -> Self:
        """Return a copy that remembers its field from call to call."""
        penalty = super().prepared(signals, ndim)
        penalty.axes = penalty.axes or tuple(range(-ndim, 0))
        penalty._field = np.zeros((len(penalty.axes), *signals.shape), signals.dtype)
        penalty._result = signals
        return penalty

    def terms(self, signal: np.ndarray) -> np.ndarray:
        """Return weight · |∇x| at each value."""
        return self.weight * self._lengths(self._differences(signal)).sum(axis=0)

    def prox(self, values: np.ndarray, step: float) -> np.ndarray:
        """Return the denoised values, more precisely with each call on similar ones."""
        if self._field is None:
            raise TypeError("to denoise, call solve with the identity as the operator")
        field = previous = self._field
        before, rate = None, 1 / (4 * len(self.axes) * step)
        for count, momentum in enumerate(self._momenta):
            point = extrapolate(field, previous, momentum or None)
            signal = self._signal(values, step, point)
            if count % _STEPS_PER_CHECK == 0:
                if before is not None and self._is_precise(signal, before):
                    break
                before = signal
            ascended = self._differences(rate * signal)
            ascended += point
            ascended *= self.weight / np.maximum(self._lengths(ascended), self.weight + 1e-37)
            field, previous = ascended, field
        self._field, self._result = field, self._signal(values, step, field)
        return self._result

    def _is_precise(self, signal: np.ndarray, before: np.ndarray) -> bool:
        change, move = np.linalg.norm(signal - before), np.linalg.norm(signal - self._result)
        return bool(change <= _PRECISION * move)

    def _signal(self, values: np.ndarray, step: float, field: np.ndarray) -> np.ndarray:
        """Return clip(values − step · Dᵀ field)."""
        signal = field.sum(axis=0)
        for part, axis in zip(field, self.axes, strict=True):
            signal[_later(axis)] -= part[_earlier(axis)]
        signal *= step
        signal += values
        if self.real:
            np.clip(signal, 0 if self.nonnegative else None, self.upper, out=signal)
        return signal

    def _differences(self, signal: np.ndarray) -> np.ndarray:
        """Return Dx, with one part for each axis. The last value along an axis has none."""
        field = np.zeros((len(self.axes), *signal.shape), signal.dtype)
        for part, axis in zip(field, self.axes, strict=True):
            np.subtract(signal[_later(axis)], signal[_earlier(axis)], out=part[_earlier(axis)])
        return field

    def _lengths(self, field: np.ndarray) -> np.ndarray:
        return np.sqrt(energy(field, 0)) if self.isotropic and len(field) > 1 else np.abs(field)


def _earlier(axis: int) -> tuple:
    return (..., slice(None, -1)) + (slice(None),) * (-1 - axis)


def _later(axis: int) -> tuple:
    return (..., slice(1, None)) + (slice(None),) * (-1 - axis)
