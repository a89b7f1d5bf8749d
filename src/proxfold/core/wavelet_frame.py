"""Ψ, LEFISTA's dictionary: the periodic Daubechies bases db1 to db8, side by side.

On small blocks, dense matrix products beat filtering. Coefficients have the shape
(bases, height, blocks, width), in which no product needs a transposition. Within a block they lie
as in ``pywt.coeffs_to_array``, with the coarsest at the top left.
"""

import numpy as np
import pywt

from proxfold.core.ops import Constant, Tensor, ops_for

WAVELETS = tuple(f"db{order}" for order in range(1, 9))
_BASES = len(WAVELETS)


class WaveletFrame:
    """The q bases, scaled so that ``synthesise(analyse(x))`` is x: synthesis averages over them.

    Args:
        shape: A block's (height, width). An axis is split only while its length is even.
        levels: Of each decomposition.

    Attributes:
        corners: The (height, width) that each level splits, and lastly of the coarsest part.
    """

    norm = _BASES**0.5
    """Of the analysis. The synthesis is its adjoint over q."""

    def __init__(self, shape: tuple[int, int], levels: int) -> None:
        self.corners = [shape]
        for _ in range(levels):
            height, width = (n if n % 2 else n // 2 for n in self.corners[-1])
            self.corners.append((height, width))
        self._levels = [(_Split(height), _Split(width)) for height, width in self.corners[:-1]]
        stacked = self._levels[0][0].matrices.array.reshape(-1, shape[0])
        self._first, self._averaging = Constant(stacked), Constant(stacked.T / _BASES)

    def analyse(self, blocks: Tensor) -> Tensor:
        """Return Ψₖᵀx for each k, from flattened blocks of shape (blocks, height × width)."""
        ops, (height, width) = ops_for(blocks), self.corners[0]
        rows = ops.transpose(ops.reshape(blocks, (-1, height, width)), (1, 0, 2))
        down = ops.matmul(self._first.like(rows), ops.reshape(rows, (height, -1)))
        return self._analyse_coarse(_across(down, self._levels[0][1].transposed, height), 1)

    def synthesise(self, coefficients: Tensor) -> Tensor:
        """Return the mean over k of Ψₖcₖ, as flattened blocks."""
        ops, (height, width) = ops_for(coefficients), self.corners[0]
        fine = self._synthesise_coarse(coefficients, 1)
        across = _across(fine, self._levels[0][1].matrices, height)
        rows = ops.matmul(self._averaging.like(across), ops.reshape(across, (_BASES * height, -1)))
        blocks = ops.transpose(ops.reshape(rows, (height, -1, width)), (1, 0, 2))
        return ops.reshape(blocks, (-1, height * width))

    def _analyse_coarse(self, coefficients: Tensor, level: int) -> Tensor:
        if level == len(self._levels):
            return coefficients
        (down, across), (height, width) = self._levels[level], self.corners[level]
        corner = _down(coefficients[:, :height, :, :width], down.matrices)
        corner = self._analyse_coarse(_across(corner, across.transposed, height), level + 1)
        return _with_corner(coefficients, corner, height, width)

    def _synthesise_coarse(self, coefficients: Tensor, level: int) -> Tensor:
        if level == len(self._levels):
            return coefficients
        (down, across), (height, width) = self._levels[level], self.corners[level]
        corner = self._synthesise_coarse(coefficients[:, :height, :, :width], level + 1)
        corner = _across(_down(corner, down.transposed), across.matrices, height)
        return _with_corner(coefficients, corner, height, width)


class _Split:
    """Each basis's orthogonal matrix for one level: low-pass rows above high-pass rows."""

    def __init__(self, length: int) -> None:
        eye = np.eye(length, dtype=np.float32)
        matrices = np.stack(
            [
                eye if length % 2 else np.vstack(pywt.dwt(eye, wavelet, "periodization", axis=0))
                for wavelet in WAVELETS
            ]
        )
        self.matrices, self.transposed = Constant(matrices), Constant(matrices.swapaxes(1, 2))


def _down(values: Tensor, matrices: Constant) -> Tensor:
    """Multiply each block by its basis's matrix from the left."""
    ops = ops_for(values)
    return ops.matmul(matrices.like(values), ops.reshape(values, (*matrices.array.shape[:2], -1)))


def _across(values: Tensor, matrices: Constant, height: int) -> Tensor:
    """Multiply each block by its basis's matrix from the right."""
    ops, width = ops_for(values), matrices.array.shape[-1]
    product = ops.matmul(ops.reshape(values, (_BASES, -1, width)), matrices.like(values))
    return ops.reshape(product, (_BASES, height, -1, width))


def _with_corner(coefficients: Tensor, corner: Tensor, height: int, width: int) -> Tensor:
    ops = ops_for(coefficients)
    top = ops.concatenate([corner, coefficients[:, :height, :, width:]], axis=3)
    return ops.concatenate([top, coefficients[:, height:]], axis=1)
