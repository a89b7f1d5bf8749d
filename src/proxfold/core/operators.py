"""Linear operators. Each takes arrays or tensors, with any leading axes."""

from functools import cached_property
from typing import Protocol

import numpy as np

from proxfold.core.ops import Constant, Tensor, ops_for, times_matrix
from proxfold.core.products import cheapest


class Operator(Protocol):
    """What a solver needs to know of A."""

    def forward(self, signal: Tensor) -> Tensor:
        """Return Ax."""

    def adjoint(self, data: Tensor) -> Tensor:
        """Return Aᵀy."""

    @property
    def norm(self) -> float:
        """The largest singular value, ‖A‖."""


class Blur:
    """Convolution with Φ, from positions to the Q cosine modes that Φ passes.

    Args:
        gains: Of the lowest Q modes of the orthonormal DCT-II.
        positions: N.
    """

    def __init__(self, gains: np.ndarray, positions: int) -> None:
        self._product = cheapest(gains, positions)
        self.norm = float(np.abs(gains).max())

    def forward(self, signal: Tensor) -> Tensor:
        """Map (..., shots, N) to (..., shots, Q)."""
        return self._product.forward(signal)

    def adjoint(self, data: Tensor) -> Tensor:
        """Map (..., shots, Q) to (..., shots, N)."""
        return self._product.adjoint(data)


class Dense:
    """A real or complex matrix that acts on the whole signal at once.

    Args:
        matrix: Shape (measurements, *signal's shape), such as (M, block size, positions).
    """

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix.reshape(len(matrix), -1)
        self.shape, self.data_shape = matrix.shape[1:], matrix.shape[:1]
        self._conjugate, self._transposed = Constant(self.matrix.conj()), Constant(self.matrix.T)

    @cached_property
    def norm(self) -> float:
        """The largest singular value."""
        return float(np.linalg.norm(self.matrix, 2))

    def forward(self, signal: Tensor) -> Tensor:
        """Map (..., *signal's shape) to (..., measurements)."""
        if isinstance(signal, np.ndarray) and signal.ndim == len(self.shape):
            return self.matrix @ signal.ravel()
        ops = ops_for(signal)
        flat = ops.reshape(signal, (*ops.shape(signal)[: -len(self.shape)], self.matrix.shape[1]))
        return times_matrix(flat, self._transposed)

    def adjoint(self, data: Tensor) -> Tensor:
        """Map (..., measurements) to (..., *signal's shape)."""
        if isinstance(data, np.ndarray) and data.ndim == 1:
            return (data @ self._conjugate.array).reshape(self.shape)
        ops = ops_for(data)
        return ops.reshape(
            times_matrix(data, self._conjugate), (*ops.shape(data)[:-1], *self.shape)
        )
