"""Cutting images into square blocks, and the operator that measures each block."""

from typing import Any, NamedTuple, Self

import numpy as np

MAX_BLOCK = 64


class BlockSensing(NamedTuple):
    """A with orthonormal rows, on flattened blocks. It holds either arrays or tensors."""

    matrix: Any
    transposed: Any

    @classmethod
    def of(cls, matrix: np.ndarray) -> Self:
        """Wrap an array of shape (M, N)."""
        return cls(matrix, matrix.T)

    @property
    def norm(self) -> float:
        """The largest singular value."""
        return 1.0

    def forward(self, blocks: Any) -> Any:
        """Map (blocks, N) to (blocks, M)."""
        return blocks @ self.transposed

    def adjoint(self, values: Any) -> Any:
        """Map (blocks, M) to (blocks, N)."""
        return values @ self.matrix

    def project(self, blocks: Any, values: Any) -> Any:
        """Return the nearest blocks with Ax = y, which is also Sx + Gy of the poster."""
        return blocks + self.adjoint(values - self.forward(blocks))


def grid_of(shape: tuple[int, ...], side: int) -> tuple[int, int]:
    """Return the rows and columns of blocks that cover an image."""
    return -(-shape[0] // side), -(-shape[1] // side)


def padded(image: np.ndarray, side: int) -> np.ndarray:
    """Mirror an image at its bottom and right, up to a whole number of blocks."""
    margins = [(0, -length % side) for length in image.shape]
    return np.pad(image, margins, "symmetric") if np.any(margins) else image


def split(image: np.ndarray, side: int) -> np.ndarray:
    """Return the blocks, shape (blocks, side²), in reading order and each flattened row by row."""
    rows, columns = grid_of(image.shape, side)
    blocks = padded(image, side).reshape(rows, side, columns, side)
    return blocks.swapaxes(1, 2).reshape(-1, side * side)


def join(blocks: np.ndarray, grid: tuple[int, int]) -> np.ndarray:
    """Undo ``split``, keeping the padding."""
    side = round(blocks.shape[1] ** 0.5)
    return blocks.reshape(*grid, side, side).swapaxes(1, 2).reshape(-1, grid[1] * side)
