"""The light of a few neighbouring shots on the columns that they reach, and how it may be wrong."""

import numpy as np
from scipy import fft, ndimage

from proxfold.photothermal.known_light.illumination import Illumination

# The priors' standard deviations: an edge's shape and a line's power as shares of the light, and a
# line's place as a share of its width.
_SHAPE, _POWER, _PLACE = 0.1, 0.05, 0.03
_KNOTS = 6
_MAX_LINES, _MOST_SHOTS = 32, 200
_DARK = 1e-4


class Strip:
    """The true light is a shifted copy of the nominal one plus a sum of deviations.

    All shots share the deviations' amounts, each of which has a standard normal prior. One set
    gives every rising edge of the light a free shape, and one every falling edge, which covers
    width, softness and ripple. Each line of an array also has its own power and place.

    Args:
        light: Of all shots, in one row.
        shots: Those that belong here.
        columns: That they may reach.
        feature: The width of a line, in pixels.
    """

    def __init__(
        self, light: Illumination, shots: np.ndarray, columns: slice, feature: float
    ) -> None:
        self.shots, self.columns = shots, columns
        # The margins keep what a shift wraps around off the strip.
        self._margin, width = int(feature) + 8, columns.stop - columns.start
        self._length = fft.next_fast_len(width + 2 * self._margin, real=True)
        index = np.arange(self._length) + columns.start - self._margin
        index = np.clip(index, 0, light.values.shape[2] - 1)
        nominal = light.values[shots, 0][:, index].astype(np.float32)
        slope = np.gradient(nominal, axis=1)
        self._numbers = (2 * np.pi * fft.rfftfreq(self._length)).astype(np.float32)
        step = max(0.6 * feature / _KNOTS, 1)
        knots = round(0.6 * feature / step)
        offsets = step * np.arange(-knots, knots + 1)[:, None, None]
        bumps = np.exp(-0.5 * (0.6 * step * self._numbers) ** 2 - 1j * offsets * self._numbers)
        bumps = (_SHAPE * 1.5 * step * bumps).astype(np.complex64)
        spectra = [fft.rfft(nominal)[None]]
        spectra += [bumps * fft.rfft(np.maximum(sign * slope, 0)) for sign in (1, -1)]
        if light.lines is not None and (count := int(light.lines.max()) + 1) <= _MAX_LINES:
            own = light.lines[shots, 0][:, index] == np.arange(count)[:, None, None]
            lines = fft.rfft(own * nominal)
            spectra += [_POWER * lines, lines * (1j * _PLACE * feature * self._numbers)]
        self._spectra = np.concatenate(spectra, dtype=np.complex64)

    @property
    def deviations(self) -> int:
        """Their number."""
        return len(self._spectra) - 1

    def light(self, amounts: np.ndarray, shifts: np.ndarray) -> np.ndarray:
        """Return the light and its derivative by the shift in pixels: (2, shots, columns)."""
        spectrum = np.tensordot(np.r_[1, amounts].astype(np.complex64), self._spectra, 1)
        return self._shifted(np.stack([spectrum, -1j * self._numbers * spectrum]), shifts)

    def shifted_deviations(self, shifts: np.ndarray) -> np.ndarray:
        """Return the light's derivatives by the amounts, (deviations, shots, columns)."""
        return self._shifted(self._spectra[1:], shifts)

    def comparison(self, amounts: np.ndarray) -> np.ndarray:
        """Return the normal equations, (4, 5), that explain the deviations in plain terms.

        The terms are a factor, a shift, a blur's variance and a widening of the nominal light.
        """
        still = np.zeros(len(self.shots))
        nominal, slope = self.light(0 * amounts, still)
        terms = [nominal, slope, -np.gradient(slope, axis=1) / 2, np.abs(slope)]
        rows = ndimage.gaussian_filter1d([*terms, self.light(amounts, still)[0]], 2).reshape(5, -1)
        return rows[:4].astype(float) @ rows.T

    def _shifted(self, spectra: np.ndarray, shifts: np.ndarray) -> np.ndarray:
        phases = np.exp(-1j * shifts[:, None] * self._numbers).astype(np.complex64)
        width = self.columns.stop - self.columns.start
        return fft.irfft(spectra * phases, self._length)[..., self._margin : self._margin + width]


def strips_of(light: Illumination, reach: int, feature: float) -> list[Strip]:
    """Group the shots that light the same columns, give or take ``reach`` pixels.

    Columns that share no shot are not coupled, so a local scan gives a banded normal matrix.
    """
    lit = light.values[:, 0] > _DARK * light.values.max()
    columns = lit.shape[1]
    firsts = np.maximum(lit.argmax(axis=1) - reach, 0)
    stops = np.minimum(columns - lit[:, ::-1].argmax(axis=1) + reach, columns)
    waiting = np.flatnonzero(lit.any(axis=1))
    widest = max(int(1.1 * (stops - firsts)[waiting].max()), 96)
    strips = []
    while waiting.size:
        first = int(firsts[waiting].min())
        fits = stops[waiting] <= first + widest
        fits &= np.cumsum(fits) <= _MOST_SHOTS
        span = slice(first, int(stops[waiting[fits]].max()))
        strips.append(Strip(light, waiting[fits], span, feature))
        waiting = waiting[~fits]
    return strips
