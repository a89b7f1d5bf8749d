"""Linear operators on block-sparse signals of shape (..., block size, positions)."""

from functools import cached_property
from typing import Protocol

import numpy as np
from keras import ops

from proxfold.core.backend import Tensor, tensor
from proxfold.core.cosine import cosine_basis


class Operator(Protocol):
    """What a solver needs to know of A."""

    def forward(self, signal: Tensor) -> Tensor:
        """Return Ax."""

    def adjoint(self, data: Tensor) -> Tensor:
        """Return Aᵀy."""

    @property
    def norm(self) -> float:
        """The largest singular value, ‖A‖."""


def times_matrix(values: Tensor, matrix: Tensor) -> Tensor:
    """Multiply along the last axis, in one product for all leading axes together."""
    product = ops.matmul(ops.reshape(values, (-1, matrix.shape[0])), matrix)
    return ops.reshape(product, (*ops.shape(values)[:-1], matrix.shape[1]))


class Blur:
    """Convolution with Φ, from positions to the Q cosine modes that Φ passes.

    With Q far below the number of positions, one Q × N product beats a fast transform.

    Args:
        gains: Of the lowest Q modes of the orthonormal DCT-II.
        positions: N.
    """

    def __init__(self, gains: np.ndarray, positions: int) -> None:
        matrix = gains[:, None] * cosine_basis(len(gains), positions)
        # Subnormal numbers would slow every product down a hundredfold.
        matrix[np.abs(gains) < 1e-15] = 0
        self._matrix, self._transposed = tensor(matrix), tensor(matrix.T)
        self.norm = float(np.abs(gains).max())

    def forward(self, signal: Tensor) -> Tensor:
        """Map (..., shots, N) to (..., shots, Q)."""
        return times_matrix(signal, self._transposed)

    def adjoint(self, data: Tensor) -> Tensor:
        """Map (..., shots, Q) to (..., shots, N)."""
        return times_matrix(data, self._matrix)


class Dense:
    """A matrix that acts on the whole signal at once.

    Args:
        matrix: Shape (measurements, block size, positions).
    """

    def __init__(self, matrix: np.ndarray) -> None:
        self._flat, self._signal_shape = matrix.reshape(len(matrix), -1), matrix.shape[1:]
        self._matrix, self._transposed = tensor(self._flat), tensor(self._flat.T)

    @cached_property
    def norm(self) -> float:
        """The largest singular value."""
        return float(np.linalg.norm(self._flat, 2))

    def forward(self, signal: Tensor) -> Tensor:
        """Map (..., block size, positions) to (..., measurements)."""
        flat = ops.reshape(signal, (*ops.shape(signal)[:-2], self._flat.shape[1]))
        return times_matrix(flat, self._transposed)

    def adjoint(self, data: Tensor) -> Tensor:
        """Map (..., measurements) to (..., block size, positions)."""
        flat = times_matrix(data, self._matrix)
        return ops.reshape(flat, (*ops.shape(data)[:-1], *self._signal_shape))
