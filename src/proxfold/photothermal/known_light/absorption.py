"""From a fit to the absorption relative to sound metal, with its intervals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from proxfold.photothermal.known_light.fit import Fit, well_lit

# A pixel is lit if it gets this share of the light nearby, and that share of the brightest.
_NEARBY_SHARE, _BRIGHTEST_SHARE = 0.2, 0.05
# Sound metal is the level that this share of the lit area has. Failing that, it is the level that
# surrounds the others. Failing that, it is the level of a bare majority.
_MOST, _AROUND, _MAJORITY = 0.75, 0.9, 0.6
# Absorptions are of one level if they differ by less than the contrast, taken within these bounds.
_ALIKE = (1.3, 2.0)
# Chosen on validation plates, for 95% coverage. The fit's own spread leaves out that errors in the
# light repeat from shot to shot, and that a strong edge disturbs its surroundings.
_SPREAD_FACTOR, _RELATIVE, _RINGING, _EDGE = 2.0, 0.04, 0.015, 0.2


@dataclass(frozen=True, eq=False)
class AbsorptionMap:
    """A fit, read against the level of sound metal. Maps have the fit's shape.

    Attributes:
        sound: The absorption of sound metal, in the fit's unit.
        lit: Where enough light fell.
    """

    fit: Fit
    sound: float
    lit: np.ndarray

    @cached_property
    def value(self) -> np.ndarray:
        """The absorption, with 1 for sound metal."""
        return self.fit.absorption / self.sound

    @cached_property
    def error(self) -> np.ndarray:
        """The standard deviation of the value's mean over a patch."""
        nearby = ndimage.maximum_filter(np.abs(self.value - 1), np.multiply(self.fit.patch, 2) - 1)
        spread = _SPREAD_FACTOR * self.fit.spread / self.sound
        return np.sqrt(
            spread**2 + (_RELATIVE * np.maximum(self.value, 1)) ** 2 + (_RINGING * nearby) ** 2
        )

    @property
    def edge(self) -> tuple[int, int]:
        """By how many pixels an edge may be out of place, down and across."""
        down, across = (int(np.ceil(_EDGE * side)) for side in self.fit.patch)
        return down, across

    @cached_property
    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """The ends of the 95% interval. Near an edge it spans the levels on both sides.

        A peak or a dip that is smaller than a patch may be twice as strong as it looks.
        """
        value, patch, window = self.value, self.fit.patch, np.multiply(self.edge, 2) + 1
        peaks = np.maximum(value - np.maximum(ndimage.grey_opening(value, patch), 1), 0)
        dips = np.maximum(np.minimum(ndimage.grey_closing(value, patch), 1) - value, 0)
        low = ndimage.minimum_filter(value - dips, window) - 2 * self.error
        high = ndimage.maximum_filter(value + peaks, window) + 2 * self.error
        return np.maximum(low, 0), high


def lit_pixels(fit: Fit) -> np.ndarray:
    """Flag where light fell. The gaps of a coarse scan, and the fringes of any, are not lit."""
    nearby = ndimage.maximum_filter(fit.exposure, np.multiply(fit.patch, 4) + 1)
    return fit.exposure >= np.maximum(_NEARBY_SHARE * nearby, _BRIGHTEST_SHARE * nearby.max())


def sound_level(fit: Fit, contrast: float) -> float | None:
    """Return the absorption of sound metal, or None if no level stands out as that."""
    measured = well_lit(fit.exposure) & np.isfinite(fit.spread) & (fit.absorption > 0)
    if not measured.any():
        return None
    logs = np.log(fit.absorption, out=np.zeros(measured.shape), where=measured)
    outermost = np.zeros_like(measured)
    for axis, places in enumerate(np.indices(measured.shape, sparse=True)):
        if measured.shape[axis] > 1:
            first, last = np.quantile(np.nonzero(measured)[axis], [0.06, 0.94])
            outermost |= (places <= first) | (places >= last)
    reach = np.log(np.clip(contrast, *_ALIKE))
    for pixels, share in (
        (measured, _MOST),
        (measured & outermost, _AROUND),
        (measured, _MAJORITY),
    ):
        alike = np.abs(logs - np.quantile(logs[pixels], 0.5, method="lower")) < 0.85 * reach
        if alike[pixels].mean() >= share:
            return float(np.exp(np.median(logs[measured & alike])))
    return None
