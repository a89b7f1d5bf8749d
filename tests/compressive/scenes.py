"""Scenes and masks for the tests, made without the package's transforms."""

import numpy as np
from scipy import linalg


def walsh_masks(height, width):
    """All ±1 patterns, by the radius of their two sequencies."""
    down, across = (
        h[np.argsort((np.diff(h) != 0).sum(1))] for h in map(linalg.hadamard, (height, width))
    )
    rows, columns = np.indices((height, width)).reshape(2, -1)
    order = np.argsort((rows * width) ** 2 + (columns * height) ** 2, kind="stable")
    return np.kron(down, across)[order].reshape(-1, height, width).astype(np.int8)


def fourier_masks(height, width):
    """All patterns of ``fft2``, in its layout."""
    return np.kron(linalg.dft(height), linalg.dft(width)).reshape(-1, height, width)


def measure(masks, image):
    return np.tensordot(masks, np.asarray(image, float), 2)


def decibels(truth, image):
    """PSNR with the truth's range for its peak, and no clipping."""
    return 10 * np.log10(np.ptp(truth) ** 2 / (np.mean((image - truth) ** 2) + 1e-30))
