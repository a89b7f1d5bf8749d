"""Turns a detector's readings into scans, with no offset, a known noise and white near 1."""

import math

import numpy as np

from proxfold.compressive import channels
from proxfold.compressive.ampnet.network import load_denoiser
from proxfold.compressive.ampnet.noise_level import noise_level
from proxfold.compressive.measurements import Measurements
from proxfold.compressive.methods import SHIPPED
from proxfold.compressive.noise import estimate_noise
from proxfold.compressive.offset import estimate_offsets
from proxfold.compressive.scan import Scan

_LEAST_VALUES = 16
"""Fewer than this cannot tell noise from the image."""


class Calibrated:
    """Measurements as values of the sensor's rows, with what was not stated estimated.

    Attributes:
        sensor: With the gains of the noise.
        values: Of shape (channels, blocks, rows).
        noise: Its level, in the unit of the values.
        unit: The user's pixel value for which these values have 1.
        offset: The mean offset, in the user's unit.
    """

    def __init__(self, measured: Measurements) -> None:
        layout, sensor, readings = measured.layout, measured.sensor, measured.readings
        offsets = np.full(len(readings), layout.offset or 0.0)
        # Complex readings are differences of phase steps, in which an offset has cancelled.
        if layout.offset is None and not np.iscomplexobj(measured.values):
            offsets = estimate_offsets(sensor, readings)
        if offsets.any():
            readings = readings - offsets[:, None, None]
        values, scale = sensor.readout.values(readings), 1.0
        if not layout.simulated:
            # The classical methods' thresholds expect white at 1, or twice the root mean square.
            seen = max(float(sensor.flat @ sensor.flat), sensor.rows)
            scale = 2 * math.sqrt(np.square(values).sum(axis=2).mean() / seen) or 1.0
            readings, values = readings / scale, values / scale
        self.sensor, self.values = sensor, values.astype(np.float32, copy=False)
        self.noise = (layout.noise or 0.0) / scale
        self.unit = scale * (layout.white or 1.0)
        self.offset = float(offsets.mean()) * (layout.white or 1.0)
        self._layout, self._readings = layout, readings
        if layout.noise is None and values.size >= _LEAST_VALUES:
            self._estimate_noise()

    def scan(self, mixture: np.ndarray) -> Scan:
        """Return the scan of a mixture of the channels."""
        signed = bool(mixture.min() < -0.01 * mixture.max()) or not self.sensor.measures_mean
        scan = Scan(
            self.sensor,
            np.tensordot(mixture.astype(np.float32), self.values, 1),
            self._layout.grid,
            noise_is_stated=self._layout.noise is not None,
            signed=signed,
            white=float(mixture.sum()) if self._layout.simulated and not signed else None,
        )
        return scan.with_noise(self.noise)

    def residual(self, fitted: np.ndarray) -> float:
        """Return the root mean square of y − Ax in the user's unit, given the values of x."""
        misfit = self.sensor.readout.misfit(self._readings, fitted)
        return math.sqrt(np.mean(np.square(misfit))) * self.unit

    def _estimate_noise(self) -> None:
        mixture = channels.faint_mixture(channels.components(self.values))
        faint, light = np.tensordot(mixture, self._readings, 1), self._readings.mean(axis=(0, 1))
        found = estimate_noise(self.sensor, faint, light)
        self.sensor, level = found.sensor, found.level
        # The faint mixture of a spectrum is nearly all noise, which needs no denoiser to show.
        if not found.measured and found.most and len(mixture) <= channels.MOST_COLOURS:
            level = noise_level(self.scan(mixture), load_denoiser(SHIPPED["ampnet"]), found.most)
        self.noise = level
