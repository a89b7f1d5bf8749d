"""The light of each shot in two dimensions, and how it may be wrong."""

import numpy as np
from scipy import fft

# The priors' standard deviations. Lengths are shares of the width of the light's features.
BLUR, _WIDENING, _STRAY, _TONES, _WARP = 0.12, 0.05, 0.01, 0.5, 0.002
# A blur's variance may turn out negative, and then sharpens by this exponent at most.
_SHARPEST = 0.3


class Projection:
    """The true light is the nominal one, shifted and blurred, plus a sum of deviations.

    All shots share the amounts, each of which has a standard normal prior. The first is the
    blur's variance. The others widen the lit areas, add stray light, bend the scale of
    brightness, and stretch, shear or turn the pattern a little, as a projector that is not quite
    registered does.

    Args:
        nominal: (shots, rows or 1, columns), nowhere above 1.
        feature: The width of its lines, spots or runs of cells, in these pixels.
    """

    AMOUNTS = 9

    def __init__(self, nominal: np.ndarray, feature: float) -> None:
        self._feature, shape = feature, nominal.shape[1:]
        margins = [int(feature) + 4 if pixels > 1 else 0 for pixels in shape]
        pairs = list(zip(margins, shape, strict=True))
        self._size = [fft.next_fast_len(pixels + 2 * margin, True) for margin, pixels in pairs]
        self._crop = (..., *(slice(margin, margin + pixels) for margin, pixels in pairs))
        pads = [(m, size - n - m) for (m, n), size in zip(pairs, self._size, strict=True)]
        self._spectra = fft.rfft2(np.pad(nominal, [(0, 0), *pads], "edge"))
        self._numbers = fft.fftfreq(self._size[0])[:, None], fft.rfftfreq(self._size[1])[None]
        self._places = [
            _WARP * (axis - axis.mean()) for axis in np.indices(shape, np.float32, True)
        ]

    def sharp(self, shot: int, shift: np.ndarray, power: float, blur: float) -> np.ndarray:
        """Return one shot's light without the deviations. The shift is in pixels."""
        variance, spectrum = blur * (BLUR * self._feature) ** 2, self._spectra[shot] * power
        for numbers, by in zip(self._numbers, shift, strict=True):
            damping = np.maximum(variance * (2 * np.pi * numbers) ** 2 / 2, -_SHARPEST)
            spectrum *= np.exp(-2j * np.pi * numbers * by - damping).astype(np.complex64)
        return fft.irfft2(spectrum, self._size, overwrite_x=True)[self._crop]

    def derivatives(self, light: np.ndarray) -> np.ndarray:
        """Return those of one shot's light: by its shift down and across, then by the amounts."""
        terms = np.empty((2 + self.AMOUNTS, *light.shape), np.float32)
        down, across = terms[:2] = -_slope(light, 0), -_slope(light, 1)
        terms[2] = (_slope(down, 0) + _slope(across, 1)) * (-((BLUR * self._feature) ** 2) / 2)
        terms[3] = np.sqrt(down**2 + across**2) * (_WIDENING * self._feature)
        terms[4] = _STRAY
        tone = light.clip(0, 1)
        terms[5] = _TONES * tone * (1 - tone)
        terms[6] = terms[5] * (2 - 4 * tone)
        for number, place in enumerate(self._places):
            np.multiply(terms[:2], place, out=terms[7 + 2 * number : 9 + 2 * number])
        return terms


def _slope(values: np.ndarray, axis: int) -> np.ndarray:
    return np.gradient(values, axis=axis) if values.shape[axis] > 1 else np.zeros_like(values)
