"""MS-BCS-SPL (Fowler, Mun and Tramel, 2011), which measures blocks of wavelet coefficients.

It spends more measurements on coarse levels, so it does not share A with the other methods.
"""

import numpy as np

from proxfold.base.errors import InputError
from proxfold.compressive.baselines.bcs_spl import smoothed_landweber
from proxfold.compressive.baselines.pyramids import Pyramid, Separable
from proxfold.compressive.methods import Spl
from proxfold.compressive.sensing.blocks import BlockSensing, join, padded, split
from proxfold.compressive.sensing.sensor import gaussian_sensor

SIDES = (64, 32, 16)
"""Of the blocks at each level, from the finest."""

_TRANSFORM = Separable("bior4.4")
_BASEBAND = 4.0 ** -len(SIDES)


def level_rates(rate: float) -> list[float]:
    """Return each level's rate, from the finest: 16 times that of the level below, and at most 1.

    The baseband is kept whole, and counts as measurements.
    """
    if not _BASEBAND < rate <= 1:
        raise InputError(f"ms_bcs_spl_dwt needs a rate above {_BASEBAND:.4f}, got {rate}")
    shares, weights = 3 / 4.0 ** np.arange(1, len(SIDES) + 1), 16.0 ** np.arange(len(SIDES))
    rates, left = np.zeros(len(SIDES)), rate - _BASEBAND
    for level in reversed(range(len(SIDES))):
        rates[level] = min(1, left * weights[level] / (shares @ (weights * (rates == 0))))
        left -= rates[level] * shares[level]
    return rates.tolist()


class MultiscaleMeasurements:
    """The measurements of one grey image at an overall rate, and their recovery."""

    def __init__(self, image: np.ndarray, rate: float, seed: int = 0) -> None:
        self._shape = image.shape
        self._sensings = [
            BlockSensing.of(gaussian_sensor(seed, max(1, int(share * side**2 + 1e-6)), side).matrix)
            for share, side in zip(level_rates(rate), SIDES, strict=True)
        ]
        pyramid = _TRANSFORM.analyse(padded(image, 2 * SIDES[0]), len(SIDES))
        self.baseband = pyramid.coarse
        self.values = [
            sensing.forward(split(np.concatenate(bands), side))
            for sensing, bands, side in zip(self._sensings, pyramid.levels, SIDES, strict=True)
        ]

    def recover(self, settings: Spl) -> np.ndarray:
        """Return the image."""
        black = np.zeros(np.multiply(self.baseband.shape, 2 ** len(SIDES)), np.float32)
        image = smoothed_landweber(self._project, self._project(black), _TRANSFORM, settings)
        return image[: self._shape[0], : self._shape[1]]

    def _project(self, image: np.ndarray) -> np.ndarray:
        levels = _TRANSFORM.analyse(image, len(SIDES)).levels
        for level, (bands, side) in enumerate(zip(levels, SIDES, strict=True)):
            blocks = self._sensings[level].project(
                split(np.concatenate(bands), side), self.values[level]
            )
            levels[level] = join(blocks, (-1, bands.shape[2] // side)).reshape(bands.shape)
        return _TRANSFORM.synthesise(Pyramid(self.baseband, levels))
