"""Classical solvers on thermograms, with their threshold set from the data."""

import functools
import math

import numpy as np
from scipy import fft, ndimage

from proxfold.core.classical import Classical, ClassicalName
from proxfold.core.operators import Blur
from proxfold.core.solver import Solver
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.rotation import keep, rotate
from proxfold.photothermal.windows import Cuts, windows

# Chosen on simulated five-pair specimens. Fewer steps leave ringing, and a higher threshold turns
# the laser lines on sound metal into peaks.
STEPS = 3000
THRESHOLD = 0.3
RIDGE = 1e-7
# BISTA is far from its optimum after these steps, so the signal sets its best threshold, not the
# noise. On those specimens, from 25 to 55 dB, it is this share of the one that leaves nothing.
BISTA_SHARE = 0.2
# A wider plate has more modes, so each pixel would cost more. Windows keep the cost linear.
# Narrow ones have few modes to rotate the shots into, and wide ones waste less on their margins.
_NARROW, _WIDE = (Cuts(width, margin=3.5, blend=0.5, multiple=128) for width in (20, 40))


def solve(
    measurement: Measurement,
    method: ClassicalName,
    steps: int = STEPS,
    threshold: float | None = None,
) -> np.ndarray:
    """Return the signal, (shots, columns).

    The threshold counts in units of the block norm that noise alone has in Φᵀy. Without one, the
    method takes the one that did best on validation specimens.
    """
    gains, band, noise = measurement.gains, measurement.band, measurement.noise
    if threshold is None and method == "bista":
        passed = measurement.modes[:, :band] * gains[:band] / noise
        filtered = fft.idct(rotate(passed)[0], n=len(gains), norm="ortho")
        level = BISTA_SHARE * np.linalg.norm(filtered, axis=0).max()
    else:
        noise_norm = np.sqrt(len(measurement.modes) * np.mean(gains**2))
        level = (THRESHOLD if threshold is None else threshold) * noise_norm
    signal, trusted = (
        np.zeros(measurement.modes.shape, np.float32),
        np.zeros(len(gains), np.float32),
    )
    ridge = RIDGE * (method == "elastic_net")
    settings = Classical(method=method, steps=steps, threshold=0, ridge=ridge)
    for window, part, trust in windows(measurement, _WIDE if settings.nonnegative else _NARROW):
        columns = len(window.gains)
        kept = math.ceil(band * columns / len(gains))
        solver = prepared_solver(tuple(window.gains[:kept]), columns, settings)
        modes, back = (keep if settings.nonnegative else rotate)(window.modes[:, :kept] / noise)
        signal[:, part] += trust * back(solver(modes, level))
        trusted[part] += trust
    return signal * (noise / trusted)


@functools.lru_cache(maxsize=16)
def prepared_solver(gains: tuple[float, ...], columns: int, settings: Classical) -> Solver:
    """Prepare the blur once for all plates and bands of rows that share a blur."""
    return Solver(Blur(np.array(gains), columns), settings)


def smoothed_pattern(measurement: Measurement, signal: np.ndarray) -> np.ndarray:
    """Return the mean over shots, smoothed over a sixth of the finest half wave in the band.

    A sparse solver gathers heat into spikes, whose height says more about how far it has converged
    than about the heat in them.
    """
    width = len(measurement.gains) / (6 * measurement.band)
    return ndimage.gaussian_filter1d(signal.mean(axis=0), width)
