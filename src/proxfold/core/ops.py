"""Lets one piece of numerics run on NumPy arrays, to apply it, and on Keras tensors, to train it.

A function asks ``ops_for`` its arguments, and uses the names of ``keras.ops`` on the result.
Importing TensorFlow takes seconds and most of a gigabyte, and nothing here does so for arrays.
"""

from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

type Tensor = Any
"""A NumPy array, or a tensor of Keras's backend. They have no common type."""
type Ops = Any
"""``keras.ops``, or ``NUMPY``."""

_PLAIN = (np.ndarray, np.generic, float, int)


def _rfft(values: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    spectrum = np.fft.rfft(values, length)
    return spectrum.real, spectrum.imag


NUMPY = SimpleNamespace(
    **vars(np)
    | {
        "inv": np.linalg.inv,
        "irfft": lambda parts, length: np.fft.irfft(parts[0] + 1j * parts[1], length),
        "relu": lambda values: np.maximum(values, 0),
        "reshape": lambda values, shape: values.reshape(shape),
        "rfft": _rfft,
        "rsqrt": lambda values: 1 / np.sqrt(values),
        "sigmoid": lambda values: 0.5 + 0.5 * np.tanh(0.5 * values),
        "stop_gradient": lambda values: values,
        "unstack": lambda values, axis=0: tuple(np.moveaxis(values, axis, 0)),
    }
)
"""NumPy under the names of ``keras.ops``."""


def ops_for(*values: Tensor) -> Ops:
    """Return ``NUMPY`` for arrays and numbers, and ``keras.ops`` if any value is a tensor."""
    for each in values:
        if not isinstance(each, _PLAIN):
            from proxfold.core.backend import ops

            return ops
    return NUMPY


class Constant:
    """A large array that becomes a tensor at most once, and not again in each layer of a graph."""

    def __init__(self, array: np.ndarray) -> None:
        self.array = array

    def like(self, values: Tensor) -> Tensor:
        """Return the array if the values are one, and else its tensor."""
        return self.array if isinstance(values, np.ndarray) else self._tensor

    @cached_property
    def _tensor(self) -> Tensor:
        from proxfold.core.backend import tensor

        return tensor(self.array)


def times_matrix(values: Tensor, matrix: Tensor | Constant) -> Tensor:
    """Multiply along the last axis, in one product for all leading axes together."""
    if isinstance(matrix, Constant):
        matrix = matrix.like(values)
    ops = ops_for(values, matrix)
    if len(values.shape) == 2 or (ops is NUMPY and values.ndim == 1):
        return ops.matmul(values, matrix)
    product = ops.matmul(ops.reshape(values, (-1, matrix.shape[0])), matrix)
    return ops.reshape(product, (*ops.shape(values)[:-1], matrix.shape[1]))


def energy(values: Tensor, axis: int) -> Tensor:
    """Return the sum of squared magnitudes along an axis, which is kept with length 1."""
    ops = ops_for(values)
    if ops is not NUMPY:
        return ops.sum(ops.square(values), axis=axis, keepdims=True)
    if values.dtype.kind == "c":
        return energy(values.real, axis) + energy(values.imag, axis)
    # With no array of squares in between, this takes half the time.
    last = values.swapaxes(axis, -1)
    return np.einsum("...i,...i->...", last, last)[..., None].swapaxes(axis, -1)


def times_operator(operator: Any, values: Tensor, adjoint: bool = False) -> Tensor:
    """Apply an operator on vectors, or its adjoint. Without a matrix, tensors go through NumPy."""
    there, back, shape = operator.forward, operator.adjoint, operator.data_shape
    if adjoint:
        there, back, shape = back, there, operator.shape
    if isinstance(values, np.ndarray) or hasattr(operator, "matrix"):
        return there(values)
    from proxfold.core.backend import through_numpy

    shape = (*values.shape[1:-1], *shape)
    return through_numpy(there, lambda upstream, *_: [back(upstream)], [values], shape)
