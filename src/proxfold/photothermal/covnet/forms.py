"""Products of cosine modes with a diagonal matrix, in O(Q²) operations and not O(Q²N).

The product of modes i and j is the sum of modes i + j and |i − j|. So B diag(γ) Bᵀ is a Hankel
plus a Toeplitz matrix, both made of γ's own cosine transform, and diag(BᵀMB) is the adjoint map.
"""

import numpy as np
from keras import ops

from proxfold.core.backend import Tensor, tensor
from proxfold.core.cosine import cosine_basis


class Forms:
    """The maps for B = cosine_basis(modes, cells). Cells come first in a shape, then the batch."""

    def __init__(self, modes: int, cells: int) -> None:
        self.modes, self._step = modes, np.pi / cells
        self.basis = tensor(cosine_basis(modes, cells))
        rows, columns = np.divmod(np.arange(modes**2, dtype=np.int32), modes)
        self._sums, self._differences = rows + columns, abs(rows - columns)
        self._norms = (0.5 ** ((rows == 0) / 2 + (columns == 0) / 2) / cells)[:, None]
        self._waves = tensor(
            np.cos(self._step * np.outer(np.arange(2 * modes), np.arange(cells) + 0.5))
        )

    def covariance(self, variances: Tensor) -> Tensor:
        """Return B diag(γ) Bᵀ, (batch, Q, Q), for γ of shape (cells, batch)."""
        spectrum = ops.matmul(self._waves, variances)
        entries = ops.take(spectrum, self._sums, 0) + ops.take(spectrum, self._differences, 0)
        entries = ops.transpose(entries * tensor(self._norms))
        return ops.reshape(entries, (-1, self.modes, self.modes))

    def diagonals(self, matrices: Tensor, lags: tuple[int, ...] = (0,)) -> list[Tensor]:
        """Return bₙ₋ₗᵀ M bₙ₊ₗ, (cells, batch), for each lag l and symmetric M, (batch, Q, Q)."""
        entries = ops.transpose(ops.reshape(matrices, (-1, self.modes**2)))
        pairs = ((self._sums, self._differences), (self._differences, self._sums))
        spectra = (
            sum(
                ops.segment_sum(
                    entries * tensor(self._norms * np.cos(self._step * lag * other[:, None])),
                    waves,
                    2 * self.modes,
                )
                for waves, other in pairs
            )
            for lag in lags
        )
        return [ops.matmul(ops.transpose(self._waves), spectrum) for spectrum in spectra]
