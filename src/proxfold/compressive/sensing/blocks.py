"""Cutting images into blocks, and the operator that measures each block."""

from typing import Any, NamedTuple, Self

import numpy as np

MAX_BLOCK = 64

Block = int | tuple[int, int]
"""The side of a square, or a height and a width."""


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


def sides(block: Block) -> tuple[int, int]:
    """Return the height and the width."""
    return block if isinstance(block, tuple) else (block, block)


def grid_of(shape: tuple[int, ...], block: Block) -> tuple[int, int]:
    """Return the rows and columns of blocks that cover an image."""
    height, width = sides(block)
    return -(-shape[0] // height), -(-shape[1] // width)


def padded(image: np.ndarray, block: Block) -> np.ndarray:
    """Mirror an image at its bottom and right, up to a whole number of blocks."""
    margins = [(0, -length % side) for length, side in zip(image.shape, sides(block), strict=True)]
    return np.pad(image, margins, "symmetric") if np.any(margins) else image


def split(image: np.ndarray, block: Block) -> np.ndarray:
    """Return the blocks, of shape (blocks, N), in reading order and each flattened row by row."""
    (rows, columns), (height, width) = grid_of(image.shape, block), sides(block)
    blocks = padded(image, block).reshape(rows, height, columns, width)
    return blocks.swapaxes(1, 2).reshape(-1, height * width)


def join(blocks: np.ndarray, grid: tuple[int, int], block: Block | None = None) -> np.ndarray:
    """Undo ``split``, keeping the padding. The blocks are square unless their sides are given."""
    height, width = sides(block or round(blocks.shape[1] ** 0.5))
    return blocks.reshape(*grid, height, width).swapaxes(1, 2).reshape(-1, grid[1] * width)
