"""From a map of probabilities to a list of defects, and of stretches that were not inspected."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage

# Chosen on validation plates.
MIN_CONFIDENCE = 0.94
MIN_LIGHT = 0.8
_TAIL = 0.025


class Defect(NamedTuple):
    """One stripe. Each ``low`` and ``high`` bound a nominal 95% interval.

    Attributes:
        confidence: The largest probability of a stripe between the edges.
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


@dataclass(frozen=True)
class Calls:
    """The verdict on a plate. What is in neither list is sound.

    Attributes:
        not_inspected_mm: Left and right ends of the stretches where too little light fell, or
            where a stripe is likely but not certain enough to call.
    """

    defects: tuple[Defect, ...]
    not_inspected_mm: tuple[tuple[float, float], ...]


def call_defects(
    stripe: np.ndarray, light: np.ndarray, step_mm: float, margin_mm: float, level: float = 0.5
) -> Calls:
    """Make the calls.

    Across an edge, the rise in the probability of a stripe is the distribution function of that
    edge's position. So its median is the edge, and its tails give the interval.

    Args:
        stripe: The probability of a lit stripe at each point.
        light: The probability that each point was lit.
        step_mm: Between points; the first lies half a step from the plate's edge.
        margin_mm: Widens each interval, for what the grid cannot show.
        level: A dip below this probability parts two stripes.
    """
    certain = [run for run in _runs(stripe >= level) if stripe[run].max() >= MIN_CONFIDENCE]
    unknown = (light < MIN_LIGHT) | (stripe >= level)
    for run in certain:
        unknown[run] = False
    end_mm, defects = len(stripe) * step_mm, []
    for run in certain:
        mirrored = slice(len(stripe) - run.stop, len(stripe) - run.start)
        lefts = step_mm * _left_edge(stripe, unknown, run)
        rights = end_mm - step_mm * _left_edge(stripe[::-1], unknown[::-1], mirrored)[::-1]
        widening = margin_mm * np.array([-1, 0, 1])
        lefts, rights = (np.clip(edge + widening, 0, end_mm) for edge in (lefts, rights))
        # A stripe that is wider and fainter looks much the same, so the two errors add up.
        widths = np.maximum(rights - lefts[::-1], 0)
        values = (lefts[1], rights[1], widths[1], stripe[run].max())
        defects.append(Defect(*map(float, (*values, *lefts[::2], *rights[::2], *widths[::2]))))
    stretches = tuple((run.start * step_mm, run.stop * step_mm) for run in _runs(unknown))
    return Calls(tuple(defects), stretches)


def _runs(mask: np.ndarray) -> list[slice]:
    return [run for (run,) in ndimage.find_objects(ndimage.label(mask)[0])]


def _left_edge(stripe: np.ndarray, unknown: np.ndarray, run: slice) -> np.ndarray:
    """Return the lower limit, the median and the upper limit, in steps."""
    low, peak = run.start, run.start + int(stripe[run].argmax())
    while low and _TAIL < stripe[low - 1] <= stripe[low]:
        low -= 1
    # Where a gap is in doubt, the probability rises from the chance that there is none.
    trough = stripe[low] if low and stripe[low - 1] > stripe[low] else 0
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
