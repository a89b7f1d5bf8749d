"""Classical solvers on thermograms, with their threshold set from the data."""

import functools

import numpy as np
from scipy import fft, ndimage

from proxfold.core.classical import Classical, ClassicalName
from proxfold.core.operators import Blur
from proxfold.core.solver import Solver
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.rotation import keep, rotate

# Chosen on simulated five-pair specimens. Fewer steps leave ringing, and a higher threshold turns
# the laser lines on sound metal into peaks.
STEPS = 3000
THRESHOLD = 0.3
RIDGE = 1e-7
# BISTA is far from its optimum after these steps, so the signal sets its best threshold, not the
# noise. On those specimens, from 25 to 55 dB, it is this share of the one that leaves nothing.
BISTA_SHARE = 0.2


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
    gains, band = measurement.gains, measurement.band
    solver = _solver(tuple(gains[:band]), len(gains), method, steps)
    modes = measurement.modes[:, :band] / measurement.noise
    noise_norm = np.sqrt(len(modes) * np.mean(gains**2))
    modes, back = (keep if solver.settings.nonnegative else rotate)(modes)
    if threshold is None and method == "bista":
        filtered = fft.idct(modes * gains[:band], n=len(gains), norm="ortho")
        level = BISTA_SHARE * np.linalg.norm(filtered, axis=0).max()
    else:
        level = (THRESHOLD if threshold is None else threshold) * noise_norm
    return back(solver(modes, level)) * measurement.noise


@functools.lru_cache(maxsize=16)
def _solver(gains: tuple[float, ...], columns: int, method: ClassicalName, steps: int) -> Solver:
    """Prepare the blur once for all plates and bands of rows that share a blur."""
    ridge = RIDGE * (method == "elastic_net")
    settings = Classical(method=method, steps=steps, threshold=0, ridge=ridge)
    return Solver(Blur(np.array(gains), columns), settings)


def smoothed_pattern(measurement: Measurement, signal: np.ndarray) -> np.ndarray:
    """Return the mean over shots, smoothed over a sixth of the finest half wave in the band.

    A sparse solver gathers heat into spikes, whose height says more about how far it has converged
    than about the heat in them.
    """
    width = len(measurement.gains) / (6 * measurement.band)
    return ndimage.gaussian_filter1d(signal.mean(axis=0), width)
