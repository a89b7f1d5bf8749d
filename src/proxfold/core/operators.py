"""Linear operators on block-sparse signals of shape (..., block size, positions)."""

from functools import cached_property
from typing import Protocol

import numpy as np
from keras import ops

from proxfold.core.backend import Tensor, tensor
from proxfold.core.products import cheapest, times_matrix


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
