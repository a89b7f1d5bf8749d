"""From maps of probabilities to a list of defects, and of stretches that were not inspected."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import ndimage, special

DEFAULT_CONTRAST = 1.5
"""A defect absorbs this many times more, or less, than sound metal."""

# Chosen on validation plates.
MIN_CONFIDENCE = 0.94
MIN_LIGHT = 0.8
MIN_DOUBT = 0.25
CONTRAST_CAUTION = 1.6
"""Widens the network's interval, which alone holds the contrast of only 64% of stripes of L/5."""
_TAIL = 0.025
# The change in probability from one point to the next, across an edge that is placed at all.
_STEEP = 0.01


class Defect(NamedTuple):
    """One stripe. Each ``low`` and ``high`` bound a nominal 95% interval.

    Attributes:
        confidence: The largest probability of a stripe between the edges.
        contrast: Its absorption over that of sound metal. NaN if the model does not estimate it.
    """

    left_mm: float
    right_mm: float
    width_mm: float
    confidence: float
    left_low_mm: float
    left_high_mm: float
    right_low_mm: float
    right_high_mm: float
    width_low_mm: float
    width_high_mm: float
    contrast: float = np.nan
    contrast_low: float = np.nan
    contrast_high: float = np.nan

    @property
    def absorbs(self) -> Literal["more", "less"]:
        """Than sound metal. A model without contrasts finds only stripes that absorb more."""
        return "less" if self.contrast < 1 else "more"


Stretches = tuple[tuple[float, float], ...]
"""The left and the right end of each."""


@dataclass(frozen=True)
class Calls:
    """The verdict on a plate. What is neither a defect nor uninspected is sound.

    Attributes:
        not_inspected_mm: All that is unlit or doubtful.
        unlit_mm: Where too little light fell.
        doubtful_mm: Where a defect is possible, but not certain enough to call.
    """

    defects: tuple[Defect, ...]
    not_inspected_mm: Stretches
    unlit_mm: Stretches = ()
    doubtful_mm: Stretches = ()


class Strength(NamedTuple):
    """How far a stripe's absorption lies from sound metal's, if there is a stripe.

    It is the logistic distribution of log |log contrast|, at one place or at many.
    """

    centre: np.ndarray
    scale: np.ndarray

    def reaches(self, contrast: float) -> np.ndarray:
        """Return the probability of at least this contrast, which is above 1."""
        return special.expit((self.centre - np.log(np.log(contrast))) / self.scale)

    def quantile(self, share: float) -> np.ndarray:
        """Return the contrast, above 1, that this share of stripes stays below."""
        return np.exp(np.exp(np.minimum(self.centre + self.scale * special.logit(share), 2)))


class Beliefs(NamedTuple):
    """Probabilities at each point across a plate.

    Attributes:
        more: Of a lit stripe that absorbs more than sound metal.
        less: Of one that absorbs less.
        light: That the point was lit.
        strength: None if the model does not estimate it.
    """

    more: np.ndarray
    less: np.ndarray
    light: np.ndarray
    strength: Strength | None = None

    def reaches(self, contrast: float) -> np.ndarray:
        """Return the probability that a stripe at each point would count as a defect."""
        return self.strength.reaches(contrast) if self.strength else np.ones_like(self.more)


def call_defects(
    beliefs: Beliefs,
    step_mm: float,
    margin_mm: float,
    level: float | np.ndarray = 0.5,
    contrast: float = DEFAULT_CONTRAST,
) -> Calls:
    """Make the calls.

    Across an edge, the rise in the probability of a stripe is the distribution function of that
    edge's position. So its median is the edge, and its tails give the interval.

    Args:
        beliefs: What the network found.
        step_mm: Between points; the first lies half a step from the plate's edge.
        margin_mm: Widens each interval, for what the grid cannot show.
        level: A dip below this probability parts two stripes. It may differ by point.
        contrast: The least that counts as a defect, either way.
    """
    reaches = beliefs.reaches(contrast)
    certain = [
        (sign, stripe, run)
        for sign, stripe in ((1, beliefs.more), (-1, beliefs.less))
        for run in _runs(stripe >= level)
        if stripe[run].max() >= MIN_CONFIDENCE and np.median(reaches[run]) >= 0.5
    ]
    unlit = beliefs.light < MIN_LIGHT
    doubtful = (beliefs.more + beliefs.less) * reaches >= MIN_DOUBT
    for _, stripe, run in certain:
        unlit[run] = doubtful[_with_flanks(stripe, run)] = False
    unknown, defects = unlit | doubtful, []
    for sign, stripe, run in certain:
        defect = _defect(stripe, unknown, run, step_mm, margin_mm)
        defects.append(_with_contrast(defect, beliefs.strength, run, sign))
    stretches = (
        tuple((run.start * step_mm, run.stop * step_mm) for run in _runs(mask))
        for mask in (unknown, unlit, doubtful & ~unlit)
    )
    return Calls(tuple(sorted(defects)), *stretches)


def _runs(mask: np.ndarray) -> list[slice]:
    return [run for (run,) in ndimage.find_objects(ndimage.label(mask)[0])]


def _with_flanks(stripe: np.ndarray, run: slice) -> slice:
    """Return a call with its steep flanks, whose doubt is only that of where its edges lie."""
    end, (lefts, rights) = len(stripe), _edges(stripe, np.zeros(len(stripe), bool), run)
    return slice(_foot(stripe, round(lefts[1])), end - _foot(stripe[::-1], end - round(rights[1])))


def _foot(stripe: np.ndarray, start: int) -> int:
    """Go left for as long as the probability falls steeply."""
    while 0 < start < len(stripe) and stripe[start] - stripe[start - 1] > _STEEP:
        start -= 1
    return start


def _defect(
    stripe: np.ndarray, unknown: np.ndarray, run: slice, step_mm: float, margin_mm: float
) -> Defect:
    widening = margin_mm * np.array([-1, 0, 1])
    edges = step_mm * _edges(stripe, unknown, run) + widening
    lefts, rights = np.clip(edges, 0, len(stripe) * step_mm)
    # A stripe that is wider and fainter looks much the same, so the two errors add up.
    widths = np.maximum(rights - lefts[::-1], 0)
    values = (lefts[1], rights[1], widths[1], stripe[run].max())
    return Defect(*map(float, (*values, *lefts[::2], *rights[::2], *widths[::2])))


def _with_contrast(defect: Defect, strength: Strength | None, run: slice, sign: int) -> Defect:
    if strength is None:
        return defect
    centre, scale = (np.median(each[run]) for each in strength)
    typical = Strength(centre, CONTRAST_CAUTION * scale)
    low, median, high = sorted(typical.quantile(p).item() ** sign for p in (_TAIL, 0.5, 1 - _TAIL))
    return defect._replace(contrast=median, contrast_low=low, contrast_high=high)


def _edges(stripe: np.ndarray, unknown: np.ndarray, run: slice) -> np.ndarray:
    """Return ``_left_edge``, and the same for the right edge."""
    end = len(stripe)
    mirrored = _left_edge(stripe[::-1], unknown[::-1], slice(end - run.stop, end - run.start))
    return np.array([_left_edge(stripe, unknown, run), end - mirrored[::-1]])


def _left_edge(stripe: np.ndarray, unknown: np.ndarray, run: slice) -> np.ndarray:
    """Return the lower limit, the median and the upper limit, in steps."""
    low, peak = run.start, run.start + int(stripe[run].argmax())
    while low and _TAIL < stripe[low - 1] <= stripe[low]:
        low -= 1
    # Where a gap is in doubt, the probability rises from the chance that there is none.
    trough = stripe[low] if low and stripe[low - 1] > stripe[low] else 0
    # A shoulder of doubt beside the stripe is no part of it.
    if trough < stripe[peak] / 2 <= (shoulder := stripe[_foot(stripe, run.start)]) and run.start:
        trough = shoulder
    half = (trough + stripe[peak]) / 2
    first = low + int(np.argmax(stripe[low:] >= half))
    edge = float(first)
    if first:
        before, after = stripe[first - 1 : first + 1]
        edge += (half - before) / (after - before) - 0.5
    high = run.start + np.argmax(stripe[run] >= (1 - _TAIL) * stripe[peak])
    # A stripe that borders on the dark may go on in it.
    if unknown[max(low - 1, 0) : run.start].any():
        low = min(low, run.start - 1)
        while low and unknown[low - 1]:
            low -= 1
    return np.array([min(low, edge), edge, max(high, edge)])
