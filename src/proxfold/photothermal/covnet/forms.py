"""Products of cosine modes with a diagonal matrix, in O(Q²) operations and not O(Q²N).

The product of modes i and j is the sum of modes i + j and |i − j|. So B diag(γ) Bᵀ is a Hankel
plus a Toeplitz matrix, both made of γ's own cosine transform, and diag(BᵀMB) is the adjoint map.
"""

import numpy as np

from proxfold.core.cosine import cosine_basis
from proxfold.learning.covnet.layers import Ops, Values


class Forms:
    """The maps for B = cosine_basis(modes, cells). Cells come first in a shape, then the batch.

    Args:
        lags: The most cells by which ``diagonals`` will be asked to shift.
    """

    def __init__(self, ops: Ops, modes: int, cells: int, lags: int) -> None:
        self.ops, self.modes, self.basis = (
            ops,
            modes,
            ops.convert_to_tensor(cosine_basis(modes, cells), "float32"),
        )
        rows, columns = np.divmod(np.arange(modes**2, dtype=np.int32), modes)
        self._bins = sums, differences = rows + columns, abs(rows - columns)
        step, norms = np.pi / cells, 0.5 ** ((rows == 0) / 2 + (columns == 0) / 2) / cells
        self._shares = [
            [
                ops.convert_to_tensor((norms * np.cos(step * lag * other))[:, None], "float32")
                for other in (differences, sums)
            ]
            for lag in range(lags + 1)
        ]
        waves = np.cos(step * np.outer(np.arange(2 * modes), np.arange(cells) + 0.5))
        self._waves = ops.convert_to_tensor(waves, "float32")

    def covariance(self, variances: Values) -> Values:
        """Return B diag(γ) Bᵀ, (batch, Q, Q), for γ of shape (cells, batch)."""
        ops, spectrum = self.ops, self.ops.matmul(self._waves, variances)
        hankel, toeplitz = (ops.take(spectrum, bins, 0) for bins in self._bins)
        entries = ops.transpose((hankel + toeplitz) * self._shares[0][0])
        return ops.reshape(entries, (-1, self.modes, self.modes))

    def diagonals(self, matrices: Values, lags: int = 0) -> list[Values]:
        """Return bₙ₋ₗᵀ M bₙ₊ₗ, (cells, batch), for l up to lags and symmetric M, (batch, Q, Q)."""
        ops = self.ops
        entries = ops.transpose(ops.reshape(matrices, (-1, self.modes**2)))
        spectra = (
            sum(
                ops.segment_sum(entries * share, bins, 2 * self.modes)
                for share, bins in zip(shares, self._bins, strict=True)
            )
            for shares in self._shares[: lags + 1]
        )
        return [ops.matmul(ops.transpose(self._waves), spectrum) for spectrum in spectra]
