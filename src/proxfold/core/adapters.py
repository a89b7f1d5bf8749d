"""Operators as people have them, behind one interface, and checked before they are trusted."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from proxfold.base.errors import InputError
from proxfold.core.operators import Dense

Function = Callable[[np.ndarray], Any]

# In units of a random inner product's size. Rounding in float32 stays a hundred times below it.
_ADJOINT_TOLERANCE = 2e-3


class MatrixFree:
    """An operator that is known by its products alone.

    Args:
        forward: Maps signals of shape (sets, *shape) to data of shape (sets, *data_shape).
        adjoint: Maps them back.
        shape: Of one signal.
        data_shape: Of its data.
    """

    def __init__(
        self, forward: Function, adjoint: Function, shape: Sequence[int], data_shape: Sequence[int]
    ) -> None:
        self._forward, self._adjoint = forward, adjoint
        self.shape, self.data_shape = tuple(shape), tuple(data_shape)

    def forward(self, signal: np.ndarray) -> np.ndarray:
        """Map (..., *shape) to (..., *data_shape)."""
        return _applied(self._forward, signal, self.shape, self.data_shape)

    def adjoint(self, data: np.ndarray) -> np.ndarray:
        """Map (..., *data_shape) to (..., *shape)."""
        return _applied(self._adjoint, data, self.data_shape, self.shape)


Linear = Dense | MatrixFree
"""An operator that knows the shapes of its signals and of their data."""


def as_operator(
    operator: Any, shape: int | Sequence[int] | None = None, data: np.ndarray | None = None
) -> Linear:
    """Return any operator as one of ours.

    Args:
        operator: A dense or sparse matrix, a SciPy or PyLops operator, a pair of functions
            ``(forward, adjoint)``, or an object with methods of those names.
        shape: Of one signal. A matrix has its own, which this may rearrange.
        data: The data of one signal, from which functions without a shape get theirs.
    """
    wanted = None if shape is None else tuple(np.atleast_1d(shape).tolist())
    if wanted is not None and not all(isinstance(n, int) and n > 0 for n in wanted):
        raise InputError(f"shape must be positive whole numbers, not {shape}")
    if isinstance(operator, Linear) and wanted in (None, operator.shape):
        return operator
    if hasattr(operator, "tocsr"):
        return _of_sparse(operator.tocsr(), wanted)
    if hasattr(operator, "rmatvec"):
        return _of_linear_operator(operator, wanted)
    if hasattr(operator, "forward") and hasattr(operator, "adjoint"):
        return _of_functions(operator.forward, operator.adjoint, wanted, data)
    if isinstance(operator, tuple | list) and len(operator) == 2 and all(map(callable, operator)):
        return _of_functions(operator[0], operator[1], wanted, data)
    if callable(operator):
        raise InputError("a function needs its adjoint: pass the pair (forward, adjoint)")
    matrix = numbers(operator, "the matrix")
    if matrix.ndim < 2:
        raise InputError(f"the matrix has shape {matrix.shape}, and needs rows and columns")
    return Dense(matrix.reshape(len(matrix), *_rearranged(matrix.shape[1:], wanted)))


def numbers(values: Any, name: str) -> np.ndarray:
    """Return finite real or complex floating-point values, in single precision if they are so."""
    if np.ma.is_masked(values):
        raise InputError(f"{name}: has masked values; leave those measurements out")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name}: its rows differ in length") from None
    if array.dtype.kind not in "biufc" or not array.size:
        raise InputError(f"{name}: expected an array of numbers, got {values!r:.60}")
    if array.dtype not in (np.float32, np.complex64):
        array = array.astype(complex if array.dtype.kind == "c" else float, copy=False)
    # The sum of squares finds most arrays finite three times as quickly.
    flat = array.ravel("K")
    if not (np.isfinite(np.vdot(flat, flat)) or np.isfinite(flat).all()):
        raise InputError(f"{name}: holds NaN or infinity")
    return array


def leading_axes(values: np.ndarray, shape: tuple[int, ...], name: str) -> tuple[int, ...]:
    """Return the lengths of the axes that come before one set's shape."""
    if values.shape[-len(shape) :] != shape:
        raise InputError(
            f"{name}: shape {values.shape} does not suit the operator, which needs {shape}, "
            "or several of them stacked along leading axes"
        )
    return values.shape[: -len(shape)]


def real_signals(operator: Linear) -> MatrixFree:
    """Return a complex operator as one on real signals, whose adjoint is the real part."""
    shapes = operator.shape, operator.data_shape
    return MatrixFree(operator.forward, lambda data: operator.adjoint(data).real, *shapes)


def check_adjoint(operator: MatrixFree, data_type: type | np.dtype = float) -> None:
    """Raise an error unless ⟨Ax, y⟩ = ⟨x, Aᵀy⟩ for random x and y."""
    rng = np.random.default_rng(0)
    for _ in range(2):
        data = _random(rng, operator.data_shape, data_type)
        back = operator.adjoint(data)
        signal = _random(rng, operator.shape, back.dtype)
        image = operator.forward(signal)
        if not (np.isfinite(image).all() and np.isfinite(back).all()):
            raise InputError("the operator returns NaN or infinity for finite values")
        there, here = (
            np.vdot(a.astype(complex), b).real for a, b in ((image, data), (signal, back))
        )
        size = np.linalg.norm(image.astype(complex)) + np.linalg.norm(back.astype(complex))
        if abs(there - here) > _ADJOINT_TOLERANCE * size:
            raise InputError(
                f"the adjoint does not belong to the forward operator: ⟨Ax, y⟩ = {there:.6g} but "
                f"⟨x, Aᵀy⟩ = {here:.6g} for random x and y. It must be the conjugate transpose, "
                "with the same scaling and edges, and not the inverse"
            )


def _random(rng: np.random.Generator, shape: tuple[int, ...], kind: type | np.dtype) -> np.ndarray:
    values = rng.standard_normal(shape)
    if np.dtype(kind).kind == "c":
        return (values + 1j * rng.standard_normal(shape)).astype(kind)
    return values.astype(kind)


def _applied(
    function: Function, values: np.ndarray, shape: tuple[int, ...], target: tuple[int, ...]
) -> np.ndarray:
    result = np.asarray(function(values.reshape(-1, *shape)))
    return result.reshape(*values.shape[: -len(shape)], *target)


def _rearranged(own: tuple[int, ...], wanted: tuple[int, ...] | None) -> tuple[int, ...]:
    if wanted and math.prod(wanted) != math.prod(own):
        raise InputError(f"shape {wanted} does not suit an operator on {math.prod(own)} values")
    return wanted or own


def _of_sparse(matrix: Any, shape: tuple[int, ...] | None) -> MatrixFree:
    if not np.isfinite(matrix.data).all():
        raise InputError("the matrix: holds NaN or infinity")

    def times(factor: Any) -> Function:
        return lambda values: (factor @ values.reshape(len(values), -1).T).T

    shape = _rearranged(matrix.shape[1:], shape)
    return MatrixFree(times(matrix), times(matrix.conj().T), shape, matrix.shape[:1])


def _of_linear_operator(operator: Any, shape: tuple[int, ...] | None) -> MatrixFree:
    """PyLops operators have ``dims`` and ``dimsd``, the shapes of a signal and of its data."""
    rows, columns = operator.shape
    shape = _rearranged(tuple(map(int, getattr(operator, "dims", [columns]))), shape)

    def adjoint(data: np.ndarray) -> Any:
        try:
            return operator.rmatvec(data.ravel())
        except NotImplementedError:
            raise InputError("the operator has no adjoint: give it an rmatvec") from None

    forward = _each(lambda signal: operator.matvec(signal.ravel()))
    return MatrixFree(
        forward, _each(adjoint), shape, [*map(int, getattr(operator, "dimsd", [rows]))]
    )


def _of_functions(
    forward: Function, adjoint: Function, shape: tuple[int, ...] | None, data: np.ndarray | None
) -> MatrixFree:
    if shape is None:
        if data is None:
            raise InputError("an operator made of functions needs the shape of one signal: shape=")
        shape = np.shape(adjoint(data.copy()))
    data_shape = np.shape(image := forward(np.zeros(shape, np.float32)))
    if (back := np.shape(adjoint(np.array(image)))) != shape:
        raise InputError(f"the adjoint returns the shape {back}, but a signal has {shape}")
    return MatrixFree(_each(forward), _each(adjoint), shape, data_shape)


def _each(function: Function) -> Function:
    """Apply a function to one set at a time. It may change its argument and reuse its result."""

    def apply(sets: np.ndarray) -> np.ndarray:
        results = [np.array(function(values.copy())) for values in sets]
        return results[0] if len(results) == 1 else np.stack(results)

    return apply
