"""Finds the heat that sound metal would take up, if the light changes only slowly.

A step or a bump in the heat belongs to the absorption, and a gentle slope to the light. So the
light is fitted to the slopes of the logarithm, which leaves plateaus. One of them is sound metal.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.polynomial import legendre
from scipy import ndimage

from proxfold.inspection.blind.heat_maps import HeatMap

# The light's logarithm is a parabola, as for a Gaussian beam, with one more degree for each of
# these many thicknesses. Along a lower image than the second, it is constant.
_THICKNESSES_PER_DEGREE, _SHORTEST = 15, 3.5
# The likely sizes of the logarithm's constant, of its first two degrees, and of the others.
_ANY, _BEAM, _RIPPLE = 1e3, 0.4, 0.05
# A map with this scatter says little about the light's shape in another.
_ROUGH, _LEAST_FREEDOM = 0.15, 0.05
# The fit ignores slopes and bends beyond these, per sigma of the blur, in one round after another.
_SLOPE_SCALES = (0.1, 0.05, 0.03)
_PLATEAU_WIDTH, _WIDER = 0.15, 1.15
# In thicknesses: how near the end of the light a plateau must reach, to enclose another,
# and how wide it must be to rival it.
_END_REACH, _RIVAL = 1.5, 1.0


@dataclass(frozen=True, eq=False)
class SoundLevel:
    """The heat of sound metal in each cell, whose logarithm is a sum of smooth curves.

    Attributes:
        curves: (curves, down, across), each scaled to its likely size. The first is constant.
        amounts: Of each curve.
        flat: How surely each cell lies on some plateau.
        base: What the curves are added to.
        widespread: Whether the plateau of sound metal spans most of the lit area.
        ambiguous: Whether another plateau could as well be the sound one.
    """

    curves: np.ndarray
    amounts: np.ndarray
    flat: np.ndarray
    base: np.ndarray | float = 0.0
    widespread: bool = False
    ambiguous: bool = False

    @property
    def logs(self) -> np.ndarray:
        """The logarithm of the level."""
        return self.base + np.tensordot(self.amounts, self.curves, 1)

    def raised(self, height: float) -> Self:
        """Return the level with a constant added to its logarithm."""
        return replace(self, base=self.base + height)

    def carried_over(self, source: HeatMap, target: HeatMap, scatter: float) -> Self:
        """Return the level in another statistic, which is a multiple of this one on plateaus.

        The less the source scatters about this level, the less the new one may bend away from it.
        """
        freedom = np.clip((scatter / _ROUGH) ** 2, _LEAST_FREEDOM, 1)
        lit = source.lit & target.lit
        logs = np.log(np.where(lit, target.values, 1) / np.where(lit, source.values, 1))
        curves = np.concatenate([self.curves[:1], freedom * self.curves[1:]])
        base = self.logs + _plateau(logs, self.flat * lit)[0]
        return replace(self, curves=curves, amounts=0 * self.amounts, base=base)

    def corrected(self, heat: HeatMap, errors: np.ndarray, precisions: np.ndarray) -> Self:
        """Return the level with the smooth part of its logarithm's errors added."""
        amounts = _most_likely(heat, self.curves, self.logs - self.base + errors, precisions)
        return replace(self, amounts=amounts) if precisions.any() else self


def find_level(heat: HeatMap, usable: np.ndarray, called: np.ndarray) -> SoundLevel:
    """Fit the light to the flat stretches, and choose the sound one among them.

    Args:
        heat: With at least one usable cell.
        usable: The lit cells that may be fitted.
        called: The cells that a method takes for defects.
    """
    logs = np.log(np.maximum(heat.values, heat.values[usable].min() / 2))
    levels = _candidates(heat, logs, usable, called)
    plateaus = [_plateaus(logs - level.logs, level.flat) for level in levels]
    # Light is taken for even, unless a fit leaves clearly wider plateaus.
    widths = [sum(on.sum() for _, on in each) for each in plateaus]
    best = int(np.argmax([_WIDER * widths[0], *widths[1:]]))
    (first, on_first), (second, on_second) = plateaus[best]
    cell = heat.cells.step_mm[1] / heat.cells.plate.spread_mm / len(logs)
    ambiguous = on_second.sum() > max(0.5 * on_first.sum(), _RIVAL / cell)
    if _encloses(heat, usable, on_second > 0.3, on_first > 0.3):
        first, on_first, ambiguous = second, on_second, False
    spans = _extent(on_first > 0.3) / _extent(usable)
    widespread = bool(spans[np.greater(usable.shape, 1)].max() > 0.6)
    level = levels[best].raised(first)
    return replace(level, widespread=widespread, ambiguous=ambiguous and not widespread)


def _candidates(
    heat: HeatMap, logs: np.ndarray, usable: np.ndarray, called: np.ndarray
) -> list[SoundLevel]:
    """Return even light, a fit to the heights between the calls, and a fit to the slopes."""
    # The peak heat of a scan has a ripple, from one shot to the next.
    smoothed = heat.cells.blurred(logs, 0.4 * heat.sigma_mm)
    curves, slopes = _curves(heat, usable), heat.slopes(smoothed)
    curve_slopes = heat.slopes(curves).swapaxes(0, 1)
    bends = np.einsum("iidx->dx", heat.slopes(slopes))
    weights = usable * np.where(called, 0.02, 1)

    def roughness(amounts: np.ndarray) -> np.ndarray:
        return np.square(slopes - np.tensordot(amounts, curve_slopes, 1)).sum(axis=0) + bends**2

    def flat(amounts: np.ndarray, spread: float) -> np.ndarray:
        return weights * np.exp(-roughness(amounts) / (2 * spread))

    def least(*fits: np.ndarray) -> float:
        return min(float(np.quantile(roughness(each)[usable], 0.15)) for each in fits)

    even = np.zeros(len(curves))
    straight = weights * np.exp(-0.5 * (bends / _SLOPE_SCALES[0]) ** 2)
    by_heights = _most_likely(heat, curves, logs, straight / _SLOPE_SCALES[1] ** 2)
    by_slopes = by_heights
    for scale in _SLOPE_SCALES:
        spread = max(scale**2, least(by_slopes))
        precisions = np.stack([flat(by_slopes, spread)] * 2) / spread
        by_slopes = _most_likely(heat, curve_slopes, slopes, precisions)
    fits = (even, by_heights, by_slopes)
    spread = max(_SLOPE_SCALES[-1] ** 2, least(*fits))
    return [SoundLevel(curves, amounts, flat(amounts, spread)) for amounts in fits]


def _curves(heat: HeatMap, usable: np.ndarray) -> np.ndarray:
    """Return polynomials down and across the lit area, continued as constants beyond it."""
    cells, curves = heat.cells, [np.full(usable.shape, _ANY)]
    for axis, (first, last) in enumerate(_ends(usable)):
        length = (last - first) * cells.step_mm[axis] / cells.plate.spread_mm
        if length >= _SHORTEST:
            x = np.interp(np.arange(usable.shape[axis]), (first, last), (-1, 1))
            powers = legendre.legvander(x, 2 + int(length / _THICKNESSES_PER_DEGREE)).T[1:]
            powers *= np.where(np.arange(len(powers)) < 2, _BEAM, _RIPPLE)[:, None]
            curves += [np.expand_dims(each, 1 - axis) * np.ones(usable.shape) for each in powers]
    return np.stack(curves)


def _most_likely(
    heat: HeatMap, curves: np.ndarray, values: np.ndarray, precisions: np.ndarray
) -> np.ndarray:
    """Return the curves' amounts, each of which is a standard normal before it meets the data."""
    # Cells within one blur of each other do not err independently.
    repeats = np.minimum(2.5 * heat.sigma_mm / heat.cells.step_mm, heat.cells.shape).prod()
    design = curves.reshape(len(curves), -1)
    weighted = design * precisions.ravel() / repeats
    return np.linalg.solve(weighted @ design.T + np.eye(len(curves)), weighted @ values.ravel())


def _plateaus(heights: np.ndarray, flat: np.ndarray) -> list[tuple[float, np.ndarray]]:
    """Return the two widest plateaus."""
    first = _plateau(heights, flat)
    return [first, _plateau(heights, flat * (np.abs(heights - first[0]) > 2 * _PLATEAU_WIDTH))]


def _plateau(heights: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the most common height, and the weights of the cells near it."""
    step = _PLATEAU_WIDTH / 10
    counts = np.bincount(((heights - heights.min()) / step).astype(int).ravel(), weights.ravel())
    height = heights.min() + step * (ndimage.gaussian_filter1d(counts, 4).argmax() + 0.5)
    return float(height), weights * (np.abs(heights - height) < _PLATEAU_WIDTH)


def _encloses(heat: HeatMap, usable: np.ndarray, outer: np.ndarray, inner: np.ndarray) -> bool:
    """Tell whether one plateau lies on both sides of another, out to the ends of the light."""
    if not (outer.any() and inner.any()):
        return False
    reach = _END_REACH * heat.cells.plate.spread_mm / heat.cells.step_mm[:, None]
    outward = np.array([-1, 1])
    beyond = (_ends(outer) - _ends(inner)) * outward > 1
    at_ends = (_ends(usable) - _ends(outer)) * outward < reach
    return bool((beyond & at_ends).all(axis=1).any())


def _ends(flags: np.ndarray) -> np.ndarray:
    """Return the first and last flagged cell, down and across."""
    return np.array([np.flatnonzero(flags.any(axis=other))[[0, -1]] for other in (1, 0)])


def _extent(flags: np.ndarray) -> np.ndarray:
    return np.diff(_ends(flags))[:, 0] + 1.0 if flags.any() else np.zeros(2)
