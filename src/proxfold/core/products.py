"""Three ways to multiply by M = diag(gains) C, with C the lowest Q modes of the DCT-II.

They agree to float32's rounding, and differ in what they cost for each of the N positions:

    Direct     Q multiplications
    Tiled      R (1 + Q / W), for tiles of W positions that R shapes describe
    Fourier    in proportion to log N, whatever Q
"""

import numpy as np

from proxfold.core.cosine import cosine_basis
from proxfold.core.ops import Constant, Tensor, ops_for, times_matrix

# Measured, in multiplications for each position that a large matrix product does in the same time.
_FOURIER_COST = 220
_TILING_COST = 16
# Products are quickest with whole vector registers of float32.
_LANES = 8
# Smaller entries lead to subnormal numbers, which slow a product down a hundredfold.
_NEGLIGIBLE = 1e-17


class Direct:
    """One Q × N product."""

    def __init__(self, gains: np.ndarray, positions: int) -> None:
        self._matrix, self._transposed = _both_ways(
            gains[:, None] * cosine_basis(len(gains), positions)
        )

    def forward(self, signal: Tensor) -> Tensor:
        """Map (..., N) to (..., Q)."""
        return times_matrix(signal, self._transposed)

    def adjoint(self, data: Tensor) -> Tensor:
        """Map (..., Q) to (..., N)."""
        return times_matrix(data, self._matrix)


class Tiled:
    """Two small products: each tile onto its shapes, and all tiles' shapes onto the modes.

    Args:
        gains: Shape (Q,).
        positions: N. The last tile is filled up with zeros.
        shapes: (R, W), from ``tile_shapes``.
    """

    def __init__(self, gains: np.ndarray, positions: int, shapes: np.ndarray) -> None:
        self._positions, (self._rank, self._width) = positions, shapes.shape
        self._tiles = -(-positions // self._width)
        within = _waves(gains, positions, np.arange(self._width) + 0.5) @ shapes.T
        starts = _waves(np.ones(len(gains)), positions, self._width * np.arange(self._tiles))
        matrix = _scales(len(gains), positions)[:, None, None] * np.real(
            starts[:, :, None] * within[:, None, :]
        )
        self._matrix, self._transposed = _both_ways(matrix.reshape(len(gains), -1))
        self._shapes, self._shapes_transposed = _both_ways(shapes)

    def forward(self, signal: Tensor) -> Tensor:
        """Map (..., N) to (..., Q)."""
        ops = ops_for(signal)
        leading = ops.shape(signal)[:-1]
        if excess := self._tiles * self._width - self._positions:
            signal = ops.pad(signal, [(0, 0)] * len(leading) + [(0, excess)])
        weights = times_matrix(ops.reshape(signal, (-1, self._width)), self._shapes_transposed)
        weights = ops.reshape(weights, (*leading, self._tiles * self._rank))
        return times_matrix(weights, self._transposed)

    def adjoint(self, data: Tensor) -> Tensor:
        """Map (..., Q) to (..., N)."""
        ops = ops_for(data)
        weights = ops.reshape(times_matrix(data, self._matrix), (-1, self._rank))
        signal = times_matrix(weights, self._shapes)
        signal = ops.reshape(signal, (*ops.shape(data)[:-1], self._tiles * self._width))
        return signal[..., : self._positions]


class Fourier:
    """A real FFT of twice the length, since ``keras.ops`` has no DCT."""

    def __init__(self, gains: np.ndarray, positions: int) -> None:
        self._positions, self._modes = positions, len(gains)
        gains = np.where(np.abs(gains) < _NEGLIGIBLE, 0, gains) * _scales(len(gains), positions)
        turns = _waves(gains, positions, np.array([0.5]))[:, 0]
        self._turns = turns.real.astype(np.float32), turns.imag.astype(np.float32)
        # The inverse transform divides by its length, and counts each mode but the first twice.
        turns *= positions * np.where(np.arange(len(gains)), 1, 2)
        self._returns = turns.real.astype(np.float32), turns.imag.astype(np.float32)

    def forward(self, signal: Tensor) -> Tensor:
        """Map (..., N) to (..., Q)."""
        real, imaginary = (
            part[..., : self._modes] for part in ops_for(signal).rfft(signal, 2 * self._positions)
        )
        return real * self._turns[0] + imaginary * self._turns[1]

    def adjoint(self, data: Tensor) -> Tensor:
        """Map (..., Q) to (..., N)."""
        spectrum = tuple(data * part for part in self._returns)
        return ops_for(data).irfft(spectrum, 2 * self._positions)[..., : self._positions]


def cheapest(gains: np.ndarray, positions: int) -> Direct | Tiled | Fourier:
    """Return the way that suits these gains and this number of positions."""
    shapes = tile_shapes(gains, positions)
    tiled_cost = len(shapes) * (1 + len(gains) / shapes.shape[1]) + _TILING_COST
    if min(tiled_cost, len(gains)) > _FOURIER_COST:
        return Fourier(gains, positions)
    return Tiled(gains, positions, shapes) if tiled_cost < len(gains) else Direct(gains, positions)


def tile_shapes(gains: np.ndarray, positions: int) -> np.ndarray:
    """Return orthonormal (R, W) shapes that span each row of M on any tile, to float32's rounding.

    Low modes vary slowly, so R is about WQ / N + 8, and W = √(8N) makes the products cheapest.
    """
    width = 2 ** round(np.log2(8 * positions) / 2)
    waves = _waves(gains, positions, np.arange(width) + 0.5)
    _, weights, shapes = np.linalg.svd(np.vstack([waves.real, waves.imag]), full_matrices=False)
    rank = np.count_nonzero(weights > weights[0] * np.finfo(np.float32).eps / 2)
    return shapes[: -(-rank // _LANES) * _LANES]


def _waves(gains: np.ndarray, positions: int, places: np.ndarray) -> np.ndarray:
    """Return gain × exp(iπ · mode · place / N), with shape (Q, places)."""
    return gains[:, None] * np.exp(1j * np.pi / positions * np.outer(np.arange(len(gains)), places))


def _scales(modes: int, positions: int) -> np.ndarray:
    """Return what makes the cosines orthonormal."""
    return np.sqrt(np.where(np.arange(modes), 2, 1) / positions)


def _both_ways(matrix: np.ndarray) -> tuple[Constant, Constant]:
    """Return the matrix and its transpose, each laid out in rows."""
    matrix = np.where(np.abs(matrix) < _NEGLIGIBLE, 0, matrix).astype(np.float32)
    return Constant(matrix), Constant(np.ascontiguousarray(matrix.T))
