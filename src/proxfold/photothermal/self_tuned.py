"""Classical solvers on thermograms, with their threshold set from the noise."""

import functools

import numpy as np
from scipy import ndimage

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


def solve(
    measurement: Measurement,
    method: ClassicalName,
    steps: int = STEPS,
    threshold: float = THRESHOLD,
) -> np.ndarray:
    """Return the signal, (shots, columns).

    The threshold counts in units of the block norm that noise alone has in Φᵀy.
    """
    gains, band = measurement.gains, measurement.band
    solver = _solver(tuple(gains[:band]), len(gains), method, steps)
    modes = measurement.modes[:, :band] / measurement.noise
    level = threshold * np.sqrt(len(modes) * np.mean(gains**2))
    modes, back = (keep if solver.settings.nonnegative else rotate)(modes)
    return back(solver(modes, level)) * measurement.noise


@functools.lru_cache(maxsize=16)
def _solver(gains: tuple[float, ...], columns: int, method: ClassicalName, steps: int) -> Solver:
    """Compile once for all plates and bands of rows that share a blur."""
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
