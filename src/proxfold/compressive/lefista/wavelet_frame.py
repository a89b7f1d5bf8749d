"""Ψ, the poster's dictionary: the periodic Daubechies bases db1 to db8, side by side.

On blocks this small, dense matrix products beat filtering. Coefficients have the shape
(bases, side, blocks, side), in which no product needs a transposition. Within a block they lie as
in ``pywt.coeffs_to_array``, with the coarsest at the top left.
"""

import numpy as np
import pywt

from proxfold.core.backend import Tensor, ops, tensor

WAVELETS = tuple(f"db{order}" for order in range(1, 9))


class WaveletFrame:
    """The q bases, scaled so that ``synthesise(analyse(x))`` is x: synthesis averages over them.

    Args:
        side: Of a block; a multiple of 2 to the power of ``levels``.
        levels: Of each decomposition.
    """

    norm = len(WAVELETS) ** 0.5
    """Of the analysis. The synthesis is its adjoint over q."""

    def __init__(self, side: int, levels: int) -> None:
        self.side = side
        self._matrices = [
            np.stack([_one_level(wavelet, side >> level) for wavelet in WAVELETS])
            for level in range(levels)
        ]

    def analyse(self, blocks: Tensor) -> Tensor:
        """Return Ψₖᵀx for each k, from flattened blocks of shape (blocks, side²)."""
        side, matrices = self.side, self._matrices[0]
        rows = ops.transpose(ops.reshape(blocks, (-1, side, side)), (1, 0, 2))
        down = ops.matmul(tensor(matrices.reshape(-1, side)), ops.reshape(rows, (side, -1)))
        return self._analyse_coarse(_across(down, matrices.swapaxes(1, 2)), 1)

    def synthesise(self, coefficients: Tensor) -> Tensor:
        """Return the mean over k of Ψₖcₖ, as flattened blocks."""
        side, matrices = self.side, self._matrices[0]
        across = _across(self._synthesise_coarse(coefficients, 1), matrices)
        averaging = tensor(matrices.reshape(-1, side).T / len(WAVELETS))
        rows = ops.matmul(averaging, ops.reshape(across, (len(WAVELETS) * side, -1)))
        blocks = ops.transpose(ops.reshape(rows, (side, -1, side)), (1, 0, 2))
        return ops.reshape(blocks, (-1, side * side))

    def _analyse_coarse(self, coefficients: Tensor, level: int) -> Tensor:
        if level == len(self._matrices):
            return coefficients
        matrices = self._matrices[level]
        corner = _across(_down(_corner(coefficients), matrices), matrices.swapaxes(1, 2))
        return _with_corner(coefficients, self._analyse_coarse(corner, level + 1))

    def _synthesise_coarse(self, coefficients: Tensor, level: int) -> Tensor:
        if level == len(self._matrices):
            return coefficients
        matrices = self._matrices[level]
        corner = self._synthesise_coarse(_corner(coefficients), level + 1)
        corner = _across(_down(corner, matrices.swapaxes(1, 2)), matrices)
        return _with_corner(coefficients, corner)


def _one_level(wavelet: str, length: int) -> np.ndarray:
    """Return the orthogonal matrix of one level: low-pass rows above high-pass rows."""
    return np.vstack(pywt.dwt(np.eye(length), wavelet, "periodization", axis=0))


def _down(values: Tensor, matrices: np.ndarray) -> Tensor:
    """Multiply each block by its basis's matrix from the left."""
    return ops.matmul(tensor(matrices), ops.reshape(values, (*matrices.shape[:2], -1)))


def _across(values: Tensor, matrices: np.ndarray) -> Tensor:
    """Multiply each block by its basis's matrix from the right."""
    bases, side, _ = matrices.shape
    product = ops.matmul(ops.reshape(values, (bases, -1, side)), tensor(matrices))
    return ops.reshape(product, (bases, side, -1, side))


def _corner(coefficients: Tensor) -> Tensor:
    half = coefficients.shape[1] // 2
    return coefficients[:, :half, :, :half]


def _with_corner(coefficients: Tensor, corner: Tensor) -> Tensor:
    half = corner.shape[1]
    top = ops.concatenate([corner, coefficients[:, :half, :, half:]], axis=3)
    return ops.concatenate([top, coefficients[:, half:]], axis=1)
