"""The cosine transform of blocks, and the spectrum that photographs have in it."""

import math

import numpy as np
from scipy import fft


def cosine_transform(
    blocks: np.ndarray, block: tuple[int, int], inverse: bool = False
) -> np.ndarray:
    """Return the orthonormal DCT-II of flattened blocks, or its inverse."""
    transform = fft.idctn if inverse else fft.dctn
    return transform(blocks.reshape(-1, *block), axes=(1, 2), norm="ortho").reshape(blocks.shape)


def frequencies(block: tuple[int, int]) -> np.ndarray:
    """Return each cosine coefficient's frequency, in half periods over the block's mean side."""
    (rows, columns), aspect = np.indices(block), math.sqrt(block[0] / block[1])
    return np.hypot(rows / aspect, columns * aspect).ravel()


def natural_spectrum(block: tuple[int, int]) -> np.ndarray:
    """Return the variance of each cosine coefficient of a photograph's block, up to a factor.

    It falls as a power of the frequency, and the mean varies far more than anything else.
    """
    spectrum = ((frequencies(block) + 0.5) / math.sqrt(math.prod(block))) ** -2.6
    spectrum[0] *= 100
    return spectrum
