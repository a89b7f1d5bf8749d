"""The LBISTA paper's equations, transcribed with no fast path: every mode, every shot, in NumPy.

The tests use it as an oracle, and the benchmarks as a rival. Signals are (shots, positions), and a
filter is its gain for each mode of the DCT-II.
"""

from collections.abc import Sequence

import numpy as np
from scipy.fft import dct, idct


def convolve(gains: np.ndarray, signal: np.ndarray) -> np.ndarray:
    """Return the filter ∗ the signal."""
    return idct(gains * dct(signal, norm="ortho"), norm="ortho")


def eta(signal: np.ndarray, threshold: float) -> np.ndarray:
    """Equation 6."""
    norms = np.sqrt((signal**2).sum(axis=0))
    return np.maximum(0, 1 - threshold / np.maximum(norms, 1e-30)) * signal


def bista(
    phi: np.ndarray, thermograms: np.ndarray, gamma: float, threshold: float, steps: int
) -> np.ndarray:
    """Algorithm 1. Φ is symmetric, and so its own adjoint."""
    x = np.zeros_like(thermograms)
    for _ in range(steps):
        x = eta(x - 2 * gamma * convolve(phi, convolve(phi, x) - thermograms), threshold)
    return x


def lbista(
    s: Sequence[np.ndarray],
    b: Sequence[np.ndarray],
    thresholds: Sequence[float],
    thermograms: np.ndarray,
    ridges: Sequence[float] | None = None,
    momentum: bool = False,
    clip: bool = False,
) -> np.ndarray:
    """Algorithm 3, which is Algorithm 2 if all layers get the same filters; and the outlook's."""
    x = previous = np.zeros_like(thermograms)
    t, alpha = 1.0, 0.0
    for i, threshold in enumerate(thresholds):
        z = x + alpha * (x - previous) if momentum else x
        r = convolve(s[i], z) + convolve(b[i], thermograms)
        if clip and i == 0:
            r = np.maximum(r, 0)
        x, previous = eta(r, threshold), x
        if ridges:
            x = x / (1 + ridges[i])
        t_next = (1 + (1 + 4 * t * t) ** 0.5) / 2
        t, alpha = t_next, (t - 1) / t_next
    return x
