"""Penalties: the g of ½‖Ax − y‖² + g(x), each with its proximal map."""

import copy
import math
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from proxfold.base.errors import InputError
from proxfold.core.ops import energy
from proxfold.core.shrinkage import block_soft, soft


class Penalty(ABC):
    """What the solver asks of a penalty. A user's own needs less; see ``Custom``.

    Attributes:
        weight: The factor on the penalty: a number, or an array that broadcasts to its terms.
        nonnegative: Whether the signal is held real and at or above zero.
        axes: Those along which the penalty ties values together.
    """

    axes: tuple[int, ...] = ()

    def __init__(self, weight: ArrayLike, nonnegative: bool) -> None:
        self.weight, self.nonnegative = _weight(weight, "weight"), nonnegative

    def __call__(self, signal: ArrayLike) -> float:
        """Return g(x)."""
        values = np.asarray(signal) * 1.0
        return float(self.prepared(values, values.ndim).terms(values).sum())

    @property
    def real(self) -> bool:
        """Whether the signal is held real."""
        return self.nonnegative

    def prepared(self, signals: np.ndarray, ndim: int) -> Self:
        """Return a copy for one run on such signals, of which the last ndim axes are one signal."""
        penalty = copy.copy(self)
        if any(not -signals.ndim <= axis < signals.ndim for axis in self.axes):
            raise InputError(
                f"{type(self).__name__} works along the axes {self.axes}, "
                f"which a signal of shape {signals.shape} does not have"
            )
        penalty.axes = tuple(axis % signals.ndim - signals.ndim for axis in self.axes)
        if np.ndim(self.weight):
            penalty.weight = penalty._weights_for(signals)
        return penalty

    @abstractmethod
    def prox(self, values: np.ndarray, step: float) -> np.ndarray:
        """Return argmin ½‖x − values‖² + step · g(x)."""

    @abstractmethod
    def terms(self, signal: np.ndarray) -> np.ndarray:
        """Return the terms that sum to g(x), with the signal's leading axes."""

    def conjugate(self, pull: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        """Return what the duality gap needs of the conjugate g*, or None if it is not known.

        That is, term by term: by how many times Aᵀ(y − Ax) overshoots the domain of g*, and g*.
        """
        return None

    def _weights_for(self, signals: np.ndarray) -> np.ndarray:
        shape = self._terms_shape(signals.shape)
        try:
            return np.broadcast_to(self.weight.astype(signals.real.dtype), shape)
        except ValueError:
            found = self.weight.shape
            raise InputError(f"weights of shape {found} do not suit terms of {shape}") from None

    def _terms_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return shape


class Sparsity(Penalty):
    """weight · Σ length + ½ ridge ‖x‖², for the lengths of single values or of groups."""

    size: int | None = None

    def __init__(self, weight: ArrayLike, ridge: float, nonnegative: bool) -> None:
        super().__init__(weight, nonnegative)
        self.ridge = _weight(ridge, "ridge")
        self._all_weighted = bool(np.all(self.weight))

    @abstractmethod
    def _lengths(self, signal: np.ndarray) -> np.ndarray: ...

    def terms(self, signal: np.ndarray) -> np.ndarray:
        """Return each value's or group's part of the penalty."""
        lengths = self._lengths(signal)
        return lengths * (self.weight + self.ridge / 2 * lengths if self.ridge else self.weight)

    def pull_lengths(self, pull: np.ndarray) -> np.ndarray:
        """Return the lengths of Aᵀ(y − Ax) that the weight must hold back."""
        return self._lengths(np.maximum(pull, 0) if self.nonnegative else pull)

    def conjugate(self, pull: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        """Without a ridge, g* is zero where no length exceeds the weight."""
        lengths = self.pull_lengths(pull)
        none = np.zeros_like(lengths)
        if self.ridge:
            return none, np.maximum(lengths - self.weight, 0) ** 2 / (2 * self.ridge)
        return (lengths / self.weight, none) if self._all_weighted else None


class ElasticNet(Sparsity):
    """weight · ‖x‖₁ + ½ ridge · ‖x‖².

    Args:
        weight: A number, or one for each value.
        ridge: The factor on ½‖x‖².
        nonnegative: Hold x real and at or above zero.
    """

    def __init__(self, weight: ArrayLike, ridge: float, *, nonnegative: bool = False) -> None:
        super().__init__(weight, ridge, nonnegative)

    def prox(self, values: np.ndarray, step: float) -> np.ndarray:
        """Return the values, soft-thresholded and then scaled down."""
        threshold = step * self.weight
        shrunk = np.maximum(values - threshold, 0) if self.nonnegative else soft(values, threshold)
        return shrunk / (1 + step * self.ridge) if self.ridge else shrunk

    def _lengths(self, signal: np.ndarray) -> np.ndarray:
        return np.abs(signal)


class L1(ElasticNet):
    """weight · ‖x‖₁, the lasso. A complex value counts by its magnitude.

    Args:
        weight: A number, or one for each value.
        nonnegative: Hold x real and at or above zero.
    """

    def __init__(self, weight: ArrayLike, *, nonnegative: bool = False) -> None:
        super().__init__(weight, 0.0, nonnegative=nonnegative)


class Group(Sparsity):
    """weight · Σ ‖group‖₂, the group lasso: the values of a group are zero together.

    Args:
        weight: A number, or one for each group.
        size: A group is this many neighbours along the last axis.
        axis: Without a size, a group is all values along this axis of the result. The default
            makes each column a group, also where the rows are the signals of several measurements.
        ridge: Adds ½ ridge · ‖x‖².
        nonnegative: Hold x real and at or above zero.
    """

    def __init__(
        self,
        weight: ArrayLike,
        size: int | None = None,
        *,
        axis: int = -2,
        ridge: float = 0.0,
        nonnegative: bool = False,
    ) -> None:
        super().__init__(weight, ridge, nonnegative)
        if size is not None and not (isinstance(size, int | np.integer) and size > 0):
            raise InputError(f"a group's size must be a positive whole number, not {size!r:.60}")
        self.size, self.axes = size, (-1 if size else axis,)

    def prepared(self, signals: np.ndarray, ndim: int) -> Self:
        """Refuse signals that do not divide into the groups."""
        if self.size and signals.shape[-1] % self.size:
            raise InputError(f"{signals.shape[-1]} values do not divide into groups of {self.size}")
        if signals.ndim == 1 and self.axes == (-2,):
            raise InputError(
                "the signal is a vector, so say what a group is: Group(weight, size=…)"
            )
        return super().prepared(signals, ndim)

    def prox(self, values: np.ndarray, step: float) -> np.ndarray:
        """Return the values with each group shortened."""
        ridge, groups = step * self.ridge or None, self._grouped(values)
        shrunk = block_soft(groups, step * self.weight, ridge, self.nonnegative, self.axes[0])
        return shrunk.reshape(values.shape)

    def _grouped(self, signal: np.ndarray) -> np.ndarray:
        return signal.reshape(*signal.shape[:-1], -1, self.size) if self.size else signal

    def _lengths(self, signal: np.ndarray) -> np.ndarray:
        return np.sqrt(energy(self._grouped(signal), self.axes[0]))

    def _weights_for(self, signals: np.ndarray) -> np.ndarray:
        return np.expand_dims(super()._weights_for(signals), self.axes[0])

    def _terms_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        if self.size:
            return (*shape[:-1], shape[-1] // self.size)
        return tuple(np.delete(shape, self.axes[0]).tolist())


class Custom(Penalty):
    """A user's own penalty on one signal, such as one of PyProximal's.

    It needs ``prox(values, step)``. If it can be called, that gives g(x).
    """

    def __init__(self, penalty: Any) -> None:
        if not callable(getattr(penalty, "prox", None)):
            raise InputError(
                "the penalty must be an object such as proxfold.L1(0.01), or have a method "
                f"prox(values, step); got {penalty!r:.60}"
            )
        super().__init__(1.0, nonnegative=False)
        self._penalty = penalty

    def prepared(self, signals: np.ndarray, ndim: int) -> Self:
        """Return a copy that ties all axes of a signal together."""
        penalty = copy.copy(self)
        penalty.axes = tuple(range(-ndim, 0))
        return penalty

    def prox(self, values: np.ndarray, step: float) -> np.ndarray:
        """Return the user's proximal map of each signal."""
        shrunk = np.array([self._penalty.prox(signal, step) for signal in self._signals(values)])
        if shrunk.size != values.size:
            raise InputError(f"the penalty's prox returns the wrong shape, {shrunk.shape[1:]}")
        return shrunk.reshape(values.shape)

    def terms(self, signal: np.ndarray) -> np.ndarray:
        """Return g of each signal. PyProximal's constraints answer whether they hold, and add 0."""
        leading = signal.shape[: -len(self.axes)]
        if not callable(self._penalty):
            return np.zeros(leading)
        values = np.array([self._penalty(each) for each in self._signals(signal)])
        return np.zeros(leading) if values.dtype == bool else values.reshape(leading)

    def _signals(self, values: np.ndarray) -> np.ndarray:
        return values.reshape(-1, *values.shape[-len(self.axes) :])


def _weight(value: Any, name: str) -> Any:
    weights = np.asarray(value)
    if weights.dtype.kind not in "iuf" or not np.all((weights >= 0) & (weights < math.inf)):
        raise InputError(f"the penalty's {name} must be finite and not negative, got {value!r:.60}")
    return weights.astype(float) if weights.ndim else float(weights)
