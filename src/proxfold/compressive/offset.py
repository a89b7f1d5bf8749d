"""Estimates a constant in all readings, such as a detector's dark signal."""

import numpy as np

from proxfold.compressive.baselines.linear import natural_estimator
from proxfold.compressive.sensing.sensor import Sensor

_STANDARD_ERRORS = 5
"""An offset counts only beyond this many, since an image's values have heavy tails."""
_LEAST_VALUES = 16


def estimate_offsets(sensor: Sensor, readings: np.ndarray) -> np.ndarray:
    """Return the constant in each channel's readings, or 0 where they do not clearly show one.

    Masks that are all off or redundant show it directly. Beyond that an image could give the same
    readings, but hardly one with the spectrum of a photograph: for Walsh patterns it is a spike in
    the first pixel. What a brighter image would explain as well is left to the image.
    """
    readout, means = sensor.readout, readings.mean(axis=1)
    ones, rounding = np.ones(means.shape[1]), 1e-6 * np.abs(means).mean(axis=1)
    if (dark := readout.energies == 0).any():
        direct = np.median(means[:, dark], axis=1)
    else:
        direct = _clear_multiples(readout.leftover(means), readout.leftover(ones), ones, rounding)
    whiten = natural_estimator(sensor, 0.0).whiten
    whitened = rest = whiten(readout.values(np.vstack([ones, means - direct[:, None]])))
    if sensor.measures_mean:
        flat = whiten(sensor.flat).astype(float)
        rest = whitened - np.outer(whitened @ flat / (flat @ flat), flat)
    return direct + _clear_multiples(rest[1:], rest[0], whitened[0], rounding)


def _clear_multiples(
    rows: np.ndarray, pattern: np.ndarray, whole: np.ndarray, least: np.ndarray
) -> np.ndarray:
    """Return how many times each row holds a pattern, which is what is left of a whole one."""
    size = pattern @ pattern
    if len(pattern) < _LEAST_VALUES or size <= 1e-8 * (whole @ whole) + 1e-20:
        return np.zeros(len(rows))
    multiples = rows @ pattern / size
    rest = np.square(rows - np.outer(multiples, pattern))
    errors = np.sqrt(np.maximum(rest.mean(axis=1), rest @ pattern**2 / size) / size)
    return multiples * (np.abs(multiples) > np.maximum(_STANDARD_ERRORS * errors, least))
