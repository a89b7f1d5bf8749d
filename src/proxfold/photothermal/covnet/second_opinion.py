"""Lets a network that knows only black stripes help to find the narrowest gaps between them."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage, special

from proxfold.learning.covnet.numpy_ops import NUMPY
from proxfold.photothermal.calls import MIN_CONFIDENCE, Strength
from proxfold.photothermal.covnet.moments import CELLS_PER_THICKNESS, POINTS_PER_CELL
from proxfold.photothermal.covnet.network import contrast_distribution

BLACK = 3.0
"""The contrast from which a stripe is as black as those of plain plates."""
_THICKNESS = CELLS_PER_THICKNESS * POINTS_PER_CELL
_REACH, _WIDEST = _THICKNESS // 4, 2.5 * _THICKNESS


def with_second_opinion(logits: np.ndarray, ask: Callable[[], np.ndarray]) -> np.ndarray:
    """Average two networks' log-odds over each narrow group of black stripes that both are sure of.

    The second one thus moves edges and gaps, but neither makes nor withdraws a call.

    Args:
        logits: The outputs of a network with contrasts, (points, outputs).
        ask: Returns the other network's. It is called only if there is such a group.
    """
    sure, own = special.logit(MIN_CONFIDENCE), logits[:, 0]
    black = Strength(*contrast_distribution(NUMPY, logits)).reaches(BLACK)
    near = ndimage.maximum_filter1d(own > 0, _REACH + 1)
    groups = [
        run
        for (run,) in ndimage.find_objects(ndimage.label(near)[0])
        if run.stop - run.start <= _WIDEST and own[run].max() > sure and np.median(black[run]) > 0.5
    ]
    if not groups:
        return logits
    other, shares = ask()[:, 0], np.zeros(len(own))
    for run in groups:
        shares[run] = 0.5 * (np.median(other[run][own[run] > sure]) > sure)
    blended = own + ndimage.uniform_filter1d(shares, _REACH + 1) * (other - own)
    return np.column_stack([blended, logits[:, 1:]])
