"""The eigenvalues of AᵀA, from a matrix's singular values or from an operator's products."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import linalg

from proxfold.core.adapters import Linear
from proxfold.core.ops import Tensor, ops_for

_NODES = 40


class Spectrum(NamedTuple):
    """Eigenvalues, and the share of all that each stands for: enough for the mean of a function."""

    eigenvalues: np.ndarray
    shares: np.ndarray

    def split_at(self, ridge: Tensor) -> tuple[Tensor, Tensor]:
        """Return the means of λ / (λ + ρ) and of ρ / (λ + ρ), for ρ of shape (..., 1).

        They add up to 1, but either may be too small to be found from the other.
        """
        ops, weights = ops_for(ridge), self.shares / (ridge + self.eigenvalues)
        passed = ops.sum(weights * self.eigenvalues, axis=-1, keepdims=True)
        return passed, ridge * ops.sum(weights, axis=-1, keepdims=True)


def of_singular_values(values: np.ndarray, size: int) -> Spectrum:
    """Return the spectrum on signals of this size, with close eigenvalues merged."""
    eigenvalues = values**2
    _, bins, counts = np.unique(
        np.round(4 * np.log(eigenvalues)), return_inverse=True, return_counts=True
    )
    merged = np.bincount(bins, eigenvalues) / counts
    return _with_null_space(merged, counts / size)


def estimated_spectrum(operator: Linear) -> Spectrum:
    """Return Gauss's quadrature of the spectrum, by Lanczos's steps from one random vector.

    Its largest eigenvalue is ‖A‖² to about a thousandth, and less if it stands alone.
    """
    size, measurements = np.prod(operator.shape), np.prod(operator.data_shape)
    # AAᵀ has the same eigenvalues but for zeros, and may be the smaller.
    wide = measurements < size
    shape = operator.data_shape if wide else operator.shape
    products: list[Callable] = [operator.forward, operator.adjoint]
    inner, outer = products[::-1] if wide else products
    basis = [np.random.default_rng(0).choice([-1.0, 1.0], shape) / np.sqrt(np.prod(shape))]
    diagonal, beside = [], []
    while True:
        image = outer(inner(basis[-1])).astype(float)
        diagonal.append(np.vdot(basis[-1], image))
        for vector in basis:
            image -= np.vdot(vector, image) * vector
        length = np.linalg.norm(image)
        if len(basis) == _NODES or length <= 1e-4 * max(diagonal):
            break
        beside.append(length)
        basis.append(image / length)
    eigenvalues, vectors = linalg.eigh_tridiagonal(diagonal, beside)
    kept = eigenvalues > 1e-6 * eigenvalues[-1]
    return _with_null_space(eigenvalues[kept], vectors[0, kept] ** 2 * min(measurements / size, 1))


def _with_null_space(eigenvalues: np.ndarray, shares: np.ndarray) -> Spectrum:
    parts = np.append(eigenvalues, 0), np.append(shares, max(1 - shares.sum(), 0))
    return Spectrum(*(part.astype(np.float32) for part in parts))
