"""How many cosine modes are worth keeping, and how much signal they hold."""

import numpy as np

# Solvers then give the iterates that they would on all modes, to about five digits.
_MARGIN = 0.02


def passband(gains: np.ndarray, noise: float, amplitude: float) -> int:
    """Return Q: past it even the strongest mode's signal would lie far below the noise.

    Args:
        gains: Falling from 1, with shape (columns,).
        noise: Standard deviation in one mode of one shot.
        amplitude: Norm of the strongest mode over all shots.
    """
    return max(int(np.count_nonzero(gains * amplitude > _MARGIN * noise)), 2)


def signal_norm(modes: np.ndarray, noise: float) -> float:
    """Estimate the norm that the modes would have without their noise."""
    energy = np.square(modes, dtype=float).sum()
    return float(np.sqrt(max(energy - modes.size * noise**2, 0.01 * energy)))
