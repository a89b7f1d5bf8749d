"""Makes arrays and scripts small enough for a page that is sent by mail.

``assets/unpacking.js`` undoes it.
"""

import base64
import gzip
import math
from collections.abc import Sequence
from typing import Any

import numpy as np


def zipped(text: str) -> str:
    """Return gzip in base 64, which a browser can undo and which cannot end a script element."""
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=3, mtime=0)).decode()


def packed(values: np.ndarray) -> dict[str, Any]:
    """Return an array as half-precision numbers, which are good to three digits."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    # A power of two changes no digit, and brings data in any unit into the range of half precision.
    scale = 2.0 ** (math.frexp(np.quantile(sizes, 0.999))[1] - 8) if sizes.size else 1.0
    largest = np.finfo(np.float16).max
    halves = np.clip(values.astype(float) / scale, -largest, largest).astype("<f2")
    text = base64.b64encode(halves.tobytes()).decode()
    return {"halves": text, "scale": scale, "shape": values.shape}


def fair_share(sizes: Sequence[int], total: int) -> int:
    """Return the largest cap on each size that keeps their sum within a total."""
    for done, size in enumerate(sorted(sizes)):
        if size > (share := total // (len(sizes) - done)):
            return share
        total -= size
    return max(sizes, default=total)


def block_for(shape: tuple[int, ...], cells: int) -> tuple[int, int]:
    """Return the rows and columns of a block such that an array has at most so many of them."""
    block = [1, 1]
    while (
        math.prod(counts := [-(-n // step) for n, step in zip(shape, block, strict=True)]) > cells
    ):
        # A screen has more room across than down.
        block[int(counts[1] >= 2 * counts[0] or counts[0] == 1)] += 1
    return block[0], block[1]


def thinned(values: np.ndarray, block: tuple[int, int], neutral: float = 0) -> np.ndarray:
    """Keep the value of each block that lies farthest from neutral, so that no peak is lost."""
    if block == (1, 1):
        return values
    padding = [(0, -length % step) for length, step in zip(values.shape, block, strict=True)]
    padded = np.pad(values, padding, mode="edge")
    rows, columns = (length // step for length, step in zip(padded.shape, block, strict=True))
    tiles = padded.reshape(rows, block[0], columns, block[1]).swapaxes(1, 2)
    blocks = tiles.reshape(rows, columns, -1)
    farthest = np.nan_to_num(np.abs(blocks - neutral), nan=-1).argmax(axis=2, keepdims=True)
    return np.take_along_axis(blocks, farthest, axis=2)[..., 0]
