"""Notices heat that crosses an end of the region, which the model takes for an insulated edge.

The temperature is flat at an insulated edge. A slope there is a kink to the cosine transform, and
falls off only as 1 / k² in the modes that diffusion has long emptied.
"""

import numpy as np
from scipy import fft

from proxfold.photothermal.physics.plate import Plate

# Modes that have decayed by exp(−12) are empty.
_DECAY, _FEWEST_MODES = 12, 8
# The slope at an end, as the share of the warmest rise that it would lose over one thickness.
_SLOPE_LIMIT = 0.005
_SIGNIFICANCE = 5
_WARM_CROSSINGS = (0.15, 0.7)


def late_frames(since_pulse_s: np.ndarray) -> np.ndarray:
    """Flag the last third of the time after the pulse, or else the last frame."""
    return since_pulse_s >= min(2 / 3 * since_pulse_s[-1], since_pulse_s[-1])


def warm_frames(since_pulse_s: np.ndarray, plate: Plate) -> np.ndarray:
    """Flag the frames in which the heat is smooth, but has not yet spread far."""
    first, last = np.multiply(_WARM_CROSSINGS, plate.crossing_s)
    warm = (first <= since_pulse_s) & (since_pulse_s <= last)
    return warm if warm.any() else late_frames(since_pulse_s)


def open_ends(profiles: np.ndarray, plate: Plate, since_pulse_s: float) -> tuple[bool, bool]:
    """Tell whether heat crosses the first end, and the last.

    Args:
        profiles: Late rises, such as one for each shot, (profiles, positions).
        plate: What was filmed.
        since_pulse_s: From the end of the pulse to the first frame that went into them.
    """
    count = profiles.shape[1]
    angles = np.pi * np.arange(count) / count
    finest = np.sqrt(_DECAY / (plate.lateral_diffusivity_mm2_s * max(since_pulse_s, 1e-12)))
    empty = np.flatnonzero(angles / plate.pixel_mm > finest)
    if len(empty) < _FEWEST_MODES:
        return False, False
    # The modes of a unit slope per pixel at either end.
    first = np.sqrt(2 / count) * np.cos(angles[empty] / 2) / (2 * np.sin(angles[empty] / 2)) ** 2
    kinks = np.stack([first, first * (-1) ** empty], axis=1)
    modes, estimator = fft.dct(profiles, norm="ortho")[:, empty], np.linalg.pinv(kinks)
    slopes = modes @ estimator.T
    # A mark or a fixed pattern is no white noise, so the scatter counts where the kink does.
    scatter = np.sqrt(np.average((modes - slopes @ kinks.T) ** 2, axis=1, weights=first))
    errors = np.maximum(scatter, 1.1 * np.median(scatter))[:, None] * np.linalg.norm(
        estimator, axis=1
    )
    limit = _SLOPE_LIMIT * profiles.max() * plate.pixel_mm / plate.spread_mm
    crossed = np.abs(slopes) > np.maximum(limit, _SIGNIFICANCE * errors)
    return bool(crossed[:, 0].any()), bool(crossed[:, 1].any())
