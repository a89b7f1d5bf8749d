"""Carries a patch across stretches that are wider than the network can see.

Deep inside a wide patch the metal looks as even as sound metal does, and the network's belief
fades. But absorption changes only at an edge, so what holds beside an edge holds up to the next.
"""

import itertools

import numpy as np
from scipy import ndimage

from proxfold.photothermal.calls import Beliefs, Strength
from proxfold.photothermal.covnet.moments import CELLS_PER_THICKNESS, POINTS_PER_CELL

_THICKNESS = CELLS_PER_THICKNESS * POINTS_PER_CELL
# An edge changes the belief by this much, within half a thickness.
_JUMP, _REACH = 0.35, _THICKNESS // 4
# The belief beside an edge is read over this many points, more than most stripes are wide.
_BESIDE = 2 * _THICKNESS


def with_whole_patches(beliefs: Beliefs) -> Beliefs:
    """Fill in each patch that both of its edges attest, and put one with a single edge in doubt."""
    more, less = beliefs.more.copy(), beliefs.less.copy()
    strength = beliefs.strength and Strength(*np.array(beliefs.strength))
    for start, stop in itertools.pairwise(_edges(beliefs)):
        if stop - start < 2 * _BESIDE:
            continue
        inside = slice(start + _REACH, stop - _REACH)
        ends = (slice(start, start + _BESIDE), slice(stop - _BESIDE, stop))
        for stripe in (more, less):
            beside = [np.median(stripe[end]) for end in ends]
            if max(beside) >= 0.5:
                stripe[inside] = np.maximum(stripe[inside], max(min(beside), 0.5))
                for values in strength or ():
                    values[inside] = np.median(values[ends[np.argmax(beside)]])
    return Beliefs(more, less, beliefs.light, strength)


def _edges(beliefs: Beliefs) -> list[int]:
    """Return the points where the absorption or the light jumps, and the plate's two ends."""
    profiles = np.pad([beliefs.more - beliefs.less, beliefs.light], ((0, 0), (_REACH,) * 2), "edge")
    jumps = np.abs(profiles[:, 2 * _REACH :] - profiles[:, : -2 * _REACH]).max(axis=0)
    runs = ndimage.find_objects(ndimage.label(jumps >= _JUMP)[0])
    return [0, *((run.start + run.stop) // 2 for (run,) in runs), len(jumps)]
