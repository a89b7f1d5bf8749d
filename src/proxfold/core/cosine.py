"""The lowest modes of the orthonormal DCT-II, as a matrix."""

import functools

import numpy as np


@functools.lru_cache(maxsize=8)
def cosine_basis(modes: int, positions: int) -> np.ndarray:
    """Return C, read-only with shape (modes, positions): ``x @ C.T`` is ``dct(x)[:modes]``."""
    angles = np.pi / positions * np.outer(np.arange(modes), np.arange(positions) + 0.5)
    basis = np.sqrt(2 / positions) * np.cos(angles)
    basis[0] /= np.sqrt(2)
    basis = basis.astype(np.float32)
    basis.flags.writeable = False
    return basis
