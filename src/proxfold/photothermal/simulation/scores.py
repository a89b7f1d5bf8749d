"""How well a reconstructed pattern shows a specimen's stripes."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

FALSE_CALL_DISTANCE_MM = 0.3


@dataclass(frozen=True)
class Score:
    """The score of one pattern, against a level of half the median of the stripes' peaks.

    Attributes:
        resolved: For each pair: both peaks reach the level, and the gap dips to half the weaker.
        false_calls: Runs at or above the level that lie more than 0.3 mm from every stripe.
    """

    resolved: tuple[bool, ...]
    false_calls: int


def score_pattern(pattern: np.ndarray, pairs_mm: np.ndarray, pixel_mm: float) -> Score:
    """Score a pattern, (columns,), against edges of shape (pairs, 2 stripes, left and right)."""

    def between(left: float, right: float) -> np.ndarray:
        """The pixels whose centres lie between two edges; at least one."""
        first = min(round(left / pixel_mm), len(pattern) - 1)
        return pattern[first : max(round(right / pixel_mm), first + 1)]

    peaks = np.array([[between(*stripe).max() for stripe in pair] for pair in pairs_mm])
    level = np.median(peaks) / 2
    dips = np.array([between(pair[0, 1], pair[1, 0]).min() for pair in pairs_mm])
    weaker = peaks.min(axis=1)
    resolved = (weaker > 0) & (weaker >= level) & (dips <= weaker / 2)

    lefts, rights = pairs_mm.reshape(-1, 2).T
    centres = (np.arange(len(pattern))[:, None] + 0.5) * pixel_mm
    distances = np.maximum(lefts - centres, centres - rights).min(axis=1)
    runs = ndimage.find_objects(ndimage.label((pattern >= level) & (pattern > 0))[0])
    false_calls = sum(distances[run].min() > FALSE_CALL_DISTANCE_MM for run in runs)
    return Score(tuple(resolved.tolist()), int(false_calls))


def wasserstein(pattern: np.ndarray, truth: np.ndarray) -> float:
    """Return δ_w between two profiles of unit mass, over position scaled to [0, 1].

    Negative values carry no mass, and an empty pattern counts as a flat one. The distance barely
    punishes blur, so read it beside the resolved pairs and false calls.
    """
    mass = np.maximum(pattern, 0, dtype=float) if pattern.max() > 0 else np.ones(len(pattern))
    return float(np.abs(np.cumsum(mass / mass.sum() - truth / truth.sum())[:-1]).mean())
