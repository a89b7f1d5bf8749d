"""Solving independent blocks a few at a time, which bounds memory and the number of shapes."""

from collections.abc import Callable

import numpy as np

from proxfold.base.progress import Progress
from proxfold.core.backend import Tensor, array, tensor

CHUNK = 64


def in_chunks(solve: Callable[..., Tensor], *rows: np.ndarray) -> np.ndarray:
    """Apply a function of tensors to arrays with one row for each block."""
    count, results, progress = len(rows[0]), [], Progress()
    for first in range(0, count, CHUNK):
        size = min(CHUNK, count - first)
        # Each new shape is compiled anew, so the last chunk is filled up to a multiple of 16.
        taken = np.minimum(np.arange(first, first + size + -size % 16), count - 1)
        results.append(array(solve(*(tensor(values[taken]) for values in rows)))[:size])
        progress.report(f"block {first + size} of {count}")
    return np.concatenate(results)
