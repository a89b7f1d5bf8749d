"""Films heat with the numerical solver, straight into filtered modes.

The matched filter is linear and keeps white noise white, so this gives what filming each frame
and filtering it would, at a hundredth of the cost.
"""

import numpy as np
from scipy import fft

from proxfold.core.cosine import cosine_basis
from proxfold.photothermal.known_light.area_modes import AreaMeasurement, area_band, area_gains
from proxfold.photothermal.known_light.simulation.lamps import FINE
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.physics.heat import mode_gains
from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.simulation.simulator import HeatSolver


class Camera:
    """Films one plate, whose true diffusivity is a little above or below the one that is told.

    Args:
        plate: As the method is told.
        shape: (columns,) or (rows, columns).
        times_s: Of the frames.
        peak_s: The time of the maximum thermogram.
        snr_db: The noise in each pixel of each frame lies this far below that one's rms.
        diffusivity_error: As a share.
    """

    def __init__(
        self,
        plate: Plate,
        shape: tuple[int, ...],
        times_s: np.ndarray,
        peak_s: float,
        snr_db: float,
        diffusivity_error: float,
    ) -> None:
        self._plate, self._shape, self._times_s, self._snr_db = plate, shape, times_s, snr_db
        if len(shape) == 1:
            gains = mode_gains(plate, shape[0], times_s)
        else:
            gains = area_gains(plate, shape, area_band(plate, shape, times_s), times_s)
        gains = np.maximum(gains, 1e-100)
        self._norms = np.linalg.norm(gains, axis=0)
        self._weights, self._responses = gains / self._norms, []
        kept, axes = tuple(map(slice, self._norms.shape)), range(-len(shape), 0)
        # A pixel takes the mean over its area.
        means = [
            np.sinc(np.arange(q) / (2 * n)) for q, n in zip(gains.shape[1:], shape, strict=True)
        ]
        mean = means[0] if len(shape) == 1 else np.outer(*means)
        for factor in (1 - diffusivity_error, 1 + diffusivity_error):
            true = plate.changed({"diffusivity_mm2_s": factor * plate.diffusivity_mm2_s})
            solver = HeatSolver(true, shape, [peak_s, *times_s])
            frames = solver.film(fft.idctn(np.ones(shape), norm="ortho"))
            peak, *responses = fft.dctn(frames, axes=axes, norm="ortho")[:, *kept] * mean
            self._responses.append((peak, (self._weights * responses).sum(axis=0)))

    def line(self, heat: np.ndarray, rng: np.random.Generator) -> Measurement:
        """Film heat of the shape (shots, fine cells)."""
        modes, _ = self._filmed(fft.dct(heat, norm="ortho")[:, : self._shape[0]], rng)
        times_s = tuple(self._times_s.tolist())
        return Measurement(self._plate, times_s, modes, self._norms / self._norms.max())

    def area(self, heat: np.ndarray, rng: np.random.Generator) -> AreaMeasurement:
        """Film heat of the shape (shots, fine rows, fine columns)."""
        (rows, columns), (down, across) = self._shape, self._norms.shape
        modes = cosine_basis(down, FINE * rows) @ heat @ cosine_basis(across, FINE * columns).T
        filmed = self._filmed(modes, rng)
        return AreaMeasurement(self._plate, (rows, columns), self._times_s, self._weights, *filmed)

    def _filmed(self, modes: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, float]:
        peak, filtered = self._responses[rng.integers(2)]
        rms = np.linalg.norm(modes * peak) / np.sqrt(len(modes) * np.prod(self._shape))
        noise = float(rms * 10 ** (-self._snr_db / 20))
        return modes * filtered + noise * rng.standard_normal(modes.shape), noise
