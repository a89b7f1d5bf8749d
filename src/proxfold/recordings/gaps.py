"""Fills positions at which a band has no usable pixel, such as those under a marker line."""

import functools

import numpy as np

from proxfold.recordings.faults import Fault, Tally

_DEGREE = 5
# A stretch that is lost in some frames only is mostly a clipped peak, which neighbours do not show.
_PASSING_GAP = 3


def runs(flags: np.ndarray) -> np.ndarray:
    """Return the start and stop of each run of true values, with shape (runs, 2)."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def fill_gaps(means: np.ndarray, widest: int, tally: Tally) -> np.ndarray:
    """Replace NaN in (frames, bands, columns), in place, and tell which frames are then whole.

    A gap of up to ``widest`` columns is bridged by a polynomial, since diffusion leaves the
    temperature smooth. A wider one is taken from the other bands; if none has it, NaN stays.
    """
    whole = np.ones(len(means), bool)
    missing = np.isnan(means)
    if not missing.any():
        return whole
    lasting = missing.all(axis=0)
    passing = missing & ~lasting
    for frame, band in np.argwhere(passing.any(axis=2)):
        whole[frame] &= np.diff(runs(passing[frame, band])).max() <= _PASSING_GAP
        if whole[frame]:
            _bridge(means[frame, band], missing[frame, band], widest)
    for band in np.flatnonzero(lasting.any(axis=1)):
        _bridge(means[:, band], lasting[band], widest)
    left = np.isnan(means[whole]).any(axis=0) if (lasting.sum(axis=1) > widest).any() else None
    if left is not None:
        for band, column in np.argwhere(left & ~left.all(axis=0)):
            means[:, band, column] = means[:, ~left[:, column], column].mean(axis=1)
    tally.add_frames(Fault.PATCHY, np.count_nonzero(~whole))
    tally.add_places(Fault.FILLED, means.shape[2:], lasting.any(axis=0))
    return whole


def _bridge(lines: np.ndarray, missing: np.ndarray, widest: int) -> None:
    """Fill the narrow gaps along the last axis."""
    for start, stop in runs(missing).tolist():
        if stop - start <= widest:
            reach = 2 * (stop - start) + 3
            near = np.arange(start - reach, stop + reach)
            # The temperature is mirrored at an insulated edge.
            mirrored = np.minimum(near % (2 * len(missing)), (-1 - near) % (2 * len(missing)))
            known = ~missing[mirrored]
            weights = _weights(stop - start, tuple((near[known] - start).tolist()))
            lines[..., start:stop] = lines[..., mirrored[known]] @ weights


@functools.lru_cache(maxsize=256)
def _weights(width: int, known: tuple[int, ...]) -> np.ndarray:
    """Map the known neighbours to the gap's columns 0 to width − 1, by least squares."""
    degree = min(_DEGREE, len(known) // 3)
    basis = np.polynomial.legendre.legvander
    at_known, at_gap = (
        basis(x / (3 * width + 3), degree) for x in (np.array(known), np.arange(width))
    )
    return (at_gap @ np.linalg.pinv(at_known)).T.astype(np.float32)
