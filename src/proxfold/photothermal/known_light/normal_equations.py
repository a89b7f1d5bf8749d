"""The linearised fit of one window, with each shot's own unknowns eliminated.

With H whitened, the normal matrix of the absorption is (IᵀI) ∘ (HᵀH). Each shot's shift and power
leave by Schur's complement. What the shots share borders the banded matrix that is left.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg


class Linearised(NamedTuple):
    """The shots of one strip. All that lies in the space of modes is whitened.

    Attributes:
        columns: That they reach.
        light: (shots, columns).
        blur: H, (modes, columns).
        own: The derivatives by each shot's own unknowns, (shots, unknowns, modes).
        shared: Those by the shared unknowns, and last the residual: (shots, unknowns + 1, modes).
        values: Of the own unknowns, (shots, unknowns).
    """

    columns: slice
    light: np.ndarray
    blur: np.ndarray
    own: np.ndarray
    shared: np.ndarray
    values: np.ndarray


class NormalEquations:
    """Sums the strips, and solves for one Gauss–Newton step.

    Args:
        strips: All of the window's.
        columns: The number of unknown absorptions.
        spreads: The standard deviations of the priors on the own unknowns, which centre on zero.
    """

    def __init__(self, strips: list[Linearised], columns: int, spreads: np.ndarray) -> None:
        count = strips[0].shared.shape[1]
        self._band = np.zeros((columns, max(strip.light.shape[1] for strip in strips)))
        self._border, self._corner = np.zeros((count, columns)), np.zeros((count, count))
        self._eliminated = [self._add(strip, 1 / spreads**2) for strip in strips]
        self._shared_step: np.ndarray | None = None

    def step(
        self, shared: np.ndarray, couplings: np.ndarray, diagonal: np.ndarray, descent: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the steps of the absorption and of the shared unknowns.

        The latter is found once, and kept for further calls with another prior.

        Args:
            shared: Their values, on which the prior is standard normal.
            couplings: The prior's precision of each difference between neighbouring absorptions.
            diagonal: That of each absorption itself.
            descent: The prior's gradient, negated.
        """
        matrix, descent = self._band.copy(), self._border[-1] + descent
        matrix[:, 0] += np.r_[couplings, 0] + np.r_[0, couplings] + diagonal
        matrix[:-1, 1] -= couplings
        # Rounding must not make the matrix indefinite, however precise the data are.
        matrix[:, 0] *= 1 + 1e-11
        factor = linalg.cholesky_banded(matrix.T, True, lower=True, check_finite=False)
        if self._shared_step is None:
            sides = np.vstack([self._border[:-1], descent]).T
            half, _ = linalg.lapack.dtbtrs(factor, sides, uplo="L")
            left = self._corner - half.T @ half
            system = left[:-1, :-1] + np.diag(1 + 1e-11 * np.diag(self._corner)[:-1])
            self._shared_step = np.linalg.solve(system, left[:-1, -1] - shared)
        descent -= self._shared_step @ self._border[:-1]
        step = linalg.cho_solve_banded((factor, True), descent, check_finite=False)
        return step, self._shared_step

    def own_steps(self, step: np.ndarray, shared_step: np.ndarray) -> list[np.ndarray]:
        """Return the steps of each strip's own unknowns that go with the others."""
        steps = []
        for columns, roots, along, couplings in self._eliminated:
            left = along[:, -1] - shared_step @ along[:, :-1] - couplings @ step[columns]
            steps.append(np.einsum("sji,sj->si", roots, left))
        return steps

    def _add(
        self, strip: Linearised, precisions: np.ndarray
    ) -> tuple[slice, np.ndarray, np.ndarray, np.ndarray]:
        columns, light, blur, own, shared, values = strip
        (shots, count, modes), width = shared.shape, light.shape[1]
        roots = np.linalg.inv(np.linalg.cholesky(own @ own.mT + np.diag(precisions)))
        directions = roots @ own
        along = shared @ directions.mT
        along[:, -1] -= np.einsum("sij,sj->si", roots, precisions * values)
        self._corner += _gram(shared.mT) - _gram(along.mT)
        returned = (shared - along @ directions).reshape(-1, modes) @ blur
        self._border[:, columns] += np.einsum(
            "sjx,sx->jx", returned.reshape(shots, count, width), light
        )
        couplings = directions @ blur * light[:, None]
        # Read with rows that are longer by one, the block's diagonals become the band's columns.
        length = width + self._band.shape[1]
        block = np.zeros((width + 1, length))
        block[:width, :width] = _gram(light) * _gram(blur) - _gram(couplings)
        skewed = block.ravel()[: width * (length + 1)].reshape(width, -1)
        self._band[columns] += skewed[:, : self._band.shape[1]]
        return columns, roots, along, couplings


def _gram(vectors: np.ndarray) -> np.ndarray:
    """Return the sum of the outer products of the vectors along the last axis."""
    rows = vectors.reshape(-1, vectors.shape[-1])
    return rows.T @ rows
