"""The linear step of message passing: a Wiener filter of what an estimate leaves of the data.

    d = Aᵀ(AAᵀ + ρI)⁻¹ (y − Az)

Signals have the shape (sets, shots, N), data (sets, shots, M), and ρ (sets, 1, 1).
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from proxfold.core.adapters import Linear
from proxfold.core.ops import Constant, Tensor, times_matrix, times_operator
from proxfold.core.spectrum import Spectrum, estimated_spectrum, of_singular_values

_STEPS, _TOLERANCE = 40, 0.001


class Wiener(Protocol):
    """One way to apply the filter.

    Attributes:
        spectrum: Of AᵀA.
        least_ridge: The lowest ρ that it can be trusted with.
    """

    spectrum: Spectrum
    least_ridge: float

    def bind(self, data: Tensor) -> Callable[[Tensor, Tensor], Tensor]:
        """Return (z, ρ) ↦ d for this y."""


class BySvd:
    """With A = U diag(s) Vᵀ, d = V diag(s / (s² + ρ)) (Uᵀy − diag(s) Vᵀz)."""

    def __init__(self, matrix: np.ndarray) -> None:
        left, values, right = np.linalg.svd(matrix.astype(float), full_matrices=False)
        kept = values > 1e-6 * values[0]
        self.spectrum = of_singular_values(values[kept], matrix.shape[1])
        self.least_ridge = 1e-10 * float(values[0]) ** 2
        self._values = values[kept].astype(np.float32)
        # Smaller entries lead to subnormal numbers, which slow a product down a hundredfold.
        self._left, self._right, self._right_transposed = (
            Constant(np.ascontiguousarray(part * (np.abs(part) > 1e-12), np.float32))
            for part in (left[:, kept], right[kept].T, right[kept])
        )

    def bind(self, data: Tensor) -> Callable[[Tensor, Tensor], Tensor]:
        """Return (z, ρ) ↦ d for this y."""
        rotated, values = times_matrix(data, self._left), self._values

        def filtered(signal: Tensor, ridge: Tensor) -> Tensor:
            residual = rotated - times_matrix(signal, self._right) * values
            return times_matrix(residual * (values / (ridge + values**2)), self._right_transposed)

        return filtered


class ByConjugateGradients:
    """For an operator that is too large for an SVD. Gradients solve the same systems again."""

    def __init__(self, operator: Linear) -> None:
        self._operator, self.spectrum = operator, estimated_spectrum(operator)
        # The steps converge up to a condition number of about twice their square.
        eigenvalues = self.spectrum.eigenvalues[self.spectrum.eigenvalues > 0]
        self.least_ridge = max(
            float(eigenvalues.max() / (2 * _STEPS**2) - eigenvalues.min()), 1e-10
        )

    def bind(self, data: Tensor) -> Callable[[Tensor, Tensor], Tensor]:
        """Return (z, ρ) ↦ d for this y."""

        def filtered(signal: Tensor, ridge: Tensor) -> Tensor:
            residual = data - times_operator(self._operator, signal)
            if isinstance(residual, np.ndarray):
                return self._filtered(residual, ridge)
            from proxfold.core.backend import through_numpy

            return through_numpy(
                self._filtered, self._gradients, [residual, ridge], signal.shape[1:]
            )

        return filtered

    def _filtered(self, residual: np.ndarray, ridge: np.ndarray) -> np.ndarray:
        forward, adjoint = self._operator.forward, self._operator.adjoint
        return _solved(lambda x: adjoint(forward(x)), ridge, adjoint(residual))

    def _gradients(
        self, upstream: np.ndarray, result: np.ndarray, residual: np.ndarray, ridge: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        forward, adjoint = self._operator.forward, self._operator.adjoint
        to_residual = _solved(lambda y: forward(adjoint(y)), ridge, forward(upstream))
        return to_residual, -_dot(upstream, _solved(lambda x: adjoint(forward(x)), ridge, result))


def _solved(
    gram: Callable[[np.ndarray], np.ndarray], ridge: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """Return (G + ρI)⁻¹ target by conjugate gradients. SciPy's would take one set at a time."""
    solution, residual, direction = np.zeros_like(target), target, target
    first = left = _dot(target, target)
    for _ in range(_STEPS):
        if not (unfinished := left > _TOLERANCE**2 * first).any():
            break
        image = gram(direction) + ridge * direction
        step = unfinished * left / (_dot(direction, image) + 1e-37)
        solution, residual = solution + step * direction, residual - step * image
        before, left = left, _dot(residual, residual)
        direction = residual + left / (before + 1e-37) * direction
    return solution


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("sij,sij->s", first, second)[:, None, None]
