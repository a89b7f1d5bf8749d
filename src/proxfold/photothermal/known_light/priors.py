"""What is assumed of the absorption: it is constant in pieces, and much of it is sound metal.

Both penalties grow as a logarithm, so that a strong edge keeps its height. They are minimised by
reweighting. Absorptions here are relative to the usual level.
"""

import numpy as np
from scipy import ndimage

# In lengths of the heat's spread: the widest gap that the data leave undecided.
_NARROW = 0.14
_DEFECT = 2.0
# A dip with less area than this many pixels of sound metal is not taken for a gap.
_LEAST_GAP = 0.7


def jumps(relative: np.ndarray) -> np.ndarray:
    """Return the length of the gradient, as total variation takes it."""
    steps = [
        np.diff(relative, axis=axis, append=relative.take([-1], axis))
        for axis in range(relative.ndim)
    ]
    return np.sqrt(sum(step**2 for step in steps))


def with_deeper_gaps(relative: np.ndarray, length: float) -> np.ndarray:
    """Make each narrow dip within a defect narrower and deeper, down to sound metal.

    The data fix only the area of such a dip, and total variation would keep it wide and shallow.
    The fit goes on from here, and undoes the change where the data object.

    Args:
        relative: The absorption, along a line or as a map.
        length: The heat's spread, in pixels.
    """
    closed = ndimage.grey_closing(relative, 2 * int(_NARROW * length) + 1)
    depth, room = closed - relative, closed - 1
    if relative.ndim == 1:
        deeper = _gathered(depth, room)
    else:
        near, wide = (ndimage.gaussian_filter(depth, share * length) for share in (0.04, 0.085))
        deeper = np.clip(depth + 3 * (near - wide) * (depth > 0), 0, np.maximum(room, depth))
    return np.where(closed > _DEFECT, closed - deeper, relative)


def _gathered(depth: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Give each dip along a line the full depth, and keep its area and its centre."""
    deeper = depth.copy()
    for (run,) in ndimage.find_objects(ndimage.label((depth > 0.1 * room) & (room > 0))[0]):
        pixels, width = np.arange(run.start, run.stop), depth[run].sum() / room[run].mean()
        if _LEAST_GAP < width < len(pixels):
            borders = np.average(pixels + 0.5, weights=depth[run]) + np.c_[[-0.5, 0.5]] * width
            deeper[run] = room[run] * np.diff(np.clip(borders - pixels, 0, 1), axis=0)[0]
    return deeper
