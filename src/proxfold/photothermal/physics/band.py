"""How many cosine modes are worth keeping, and how much signal they hold."""

import numpy as np

MARGIN = 0.02
"""With this margin, 500 BISTA steps stay within 0.1% of what they give on all modes."""


def passband(gains: np.ndarray, noise: float, amplitude: float, margin: float = MARGIN) -> int:
    """Return Q: past it even the strongest mode's signal would lie below the noise.

    Args:
        gains: Falling from 1, with shape (columns,).
        noise: Standard deviation in one mode of one shot.
        amplitude: Norm of the strongest mode over all shots.
        margin: The share of the noise below which a mode is dropped.
    """
    return max(int(np.count_nonzero(gains * amplitude > margin * noise)), 2)


def signal_norm(modes: np.ndarray, noise: float) -> float:
    """Estimate the norm that the modes would have without their noise."""
    energy = np.square(modes, dtype=float).sum()
    return float(np.sqrt(max(energy - modes.size * noise**2, 0.01 * energy)))
