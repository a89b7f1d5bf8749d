"""The penalty on a map of the absorption, as the library's solver takes it."""

import numpy as np
from scipy import ndimage

from proxfold.core.total_variation import TotalVariation
from proxfold.photothermal.known_light import priors
from proxfold.photothermal.known_light.lit_plate import LitPlate

# Chosen on validation plates. The probe's side is a share of the heat's spread.
_PROBE, _VARIATION, _LEAST_VARIATION = 0.15, 0.7, 3e-3
_REWEIGHTED, _KNEE, _PULL, _EDGE_PIXELS = 5.0, 0.2, 45.0, 1.6
# However well the data fit, the map may have taken up errors of this share of the assumed ones.
_LEAST_SCATTER = 0.4


class MapPrior(TotalVariation):
    """Total variation, and a pull towards the level of sound metal."""

    def __init__(self) -> None:
        super().__init__(1.0, nonnegative=True, inner_steps=3)
        self._level, self._pull = 1.0, np.zeros((), np.float32)

    def weigh(
        self, plate: LitPlate, exposure: np.ndarray, length: float, scatter: float, level: float
    ) -> None:
        """Set an even weight, at which the residual alone could not raise a small square.

        Args:
            plate: The operator.
            exposure: The square lies where this is highest.
            length: The heat's spread, in pixels.
            scatter: The rms of the whitened residual.
            level: The absorption of sound metal.
        """
        probe, side = np.zeros(exposure.shape, np.float32), max(int(_PROBE * length), 1)
        brightness = ndimage.uniform_filter(exposure, 2 * int(length) + 1, mode="constant")
        row, column = np.unravel_index(brightness.argmax(), probe.shape)
        probe[row : row + side, column : column + side] = 1
        norm = float(np.linalg.norm(plate.forward(probe)))
        # Under a weaker penalty than the second, the solver would crawl.
        noise = max(_VARIATION * max(scatter, _LEAST_SCATTER), _LEAST_VARIATION * level * norm)
        self.weight = np.full_like(probe, noise * norm / (4 * side))
        self._level, self._pull = level, np.zeros((), np.float32)

    def reweigh(self, relative: np.ndarray, length: float) -> None:
        """Spare the edges and the defects of a map so far, and hold the rest more firmly."""
        # Unsmoothed, the weights would freeze each edge on the pixels where it first formed.
        jumps = ndimage.gaussian_filter(priors.jumps(relative), _EDGE_PIXELS)
        self._pull = self.weight * _PULL / length / (1 + 2 * np.abs(relative - 1))
        self.weight = self.weight * _REWEIGHTED / (1 + jumps / _KNEE)

    def prox(self, values: np.ndarray, step: float) -> np.ndarray:
        """Apply the two proximal maps in turn, which approximates that of their sum."""
        values, limit = super().prox(values, step), step * self._pull
        return values - np.clip(values - self._level, -limit, limit)
