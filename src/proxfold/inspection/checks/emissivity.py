"""Measures the steps in emissivity on the heated face, where paint radiates more than metal.

Some time after the pulse the temperature is smooth, so each step in the reading is one in the
emissivity. Dividing by them gives the temperature again, up to one factor.
"""

import numpy as np
from scipy import ndimage

_STEP, _SIGNIFICANCE = 0.02, 4.5
# A step may be spread over a few pixels by the lens, and is told from the slope around it.
_SLOPE_PIXELS, _FLANK_PIXELS = 13, 3
_ROUNDS = 8


def emissivity_of(profile: np.ndarray, smooth: np.ndarray) -> np.ndarray:
    """Return the emissivity at each position, with a median of 1.

    Args:
        profile: The mean rise of all shots in some late frames, (positions,).
        smooth: The curves that diffusion allows, (positions, curves).
    """
    slopes = np.diff(profile)
    excess = slopes - ndimage.median_filter(slopes, _SLOPE_PIXELS)
    noise = np.median(np.abs(np.diff(slopes))) / (0.6745 * np.sqrt(3))
    found = np.abs(excess) > np.maximum(_STEP * np.abs(profile[1:]), _SIGNIFICANCE * noise)
    flanks = ndimage.binary_dilation(found, None, _FLANK_PIXELS, np.abs(excess) > 1.5 * noise)
    steps = np.arange(len(profile))[:, None] > np.flatnonzero(flanks)
    # The steps between neighbours are a noisy start for Gauss and Newton.
    heights = np.diff(np.log(np.maximum(profile, noise + 1e-6 * profile.max())))[flanks]
    for _ in range(_ROUNDS):
        curves = np.exp(steps @ heights)[:, None] * smooth
        fitted = curves @ np.linalg.lstsq(curves, profile, rcond=1e-8)[0]
        design = np.column_stack([steps * fitted[:, None], curves])
        change = np.linalg.lstsq(design, profile - fitted, rcond=1e-8)[0]
        heights += change[: len(heights)].clip(-0.5, 0.5)
    emissivity = np.exp(steps @ heights)
    return (emissivity / np.median(emissivity)).astype(np.float32)
