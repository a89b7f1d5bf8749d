"""Classical solvers on thermograms, with their threshold set from the noise."""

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
    gains, shots = measurement.gains, len(measurement.modes)
    settings = Classical(
        method=method,
        steps=steps,
        threshold=threshold * np.sqrt(shots * np.mean(gains**2)),
        ridge=RIDGE * (method == "elastic_net"),
    )
    solver = Solver(Blur(gains[: measurement.band], len(gains)), settings)
    modes = measurement.modes[:, : measurement.band] / measurement.noise
    modes, back = (keep if settings.nonnegative else rotate)(modes)
    return back(solver(modes)) * measurement.noise


def smoothed_pattern(measurement: Measurement, signal: np.ndarray) -> np.ndarray:
    """Return the mean over shots, smoothed over a sixth of the finest half wave in the band.

    A sparse solver gathers heat into spikes, whose height says more about how far it has converged
    than about the heat in them.
    """
    width = len(measurement.gains) / (6 * measurement.band)
    return ndimage.gaussian_filter1d(signal.mean(axis=0), width)
