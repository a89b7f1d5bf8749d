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


def fill_gaps(means: np.ndarray, kept: np.ndarray, widest: int, tally: Tally) -> np.ndarray:
    """Replace NaN in (frames, bands, columns), in place, and tell which kept frames are whole.

    A gap of up to ``widest`` columns is bridged by a polynomial, since diffusion leaves the
    temperature smooth. A wider one is taken from the other bands; if none has it, NaN stays.
    """
    whole, missing = kept.copy(), np.isnan(means)
    if not missing.any():
        return whole
    lasting = missing[kept].all(axis=0)
    for frame, band in np.argwhere((missing > lasting).any(axis=2)):
        whole[frame] &= np.diff(runs(missing[frame, band] > lasting[band])).max() <= _PASSING_GAP
        if whole[frame]:
            bridge(means[frame, band], missing[frame, band], max(widest, _PASSING_GAP))
    for band in np.flatnonzero(lasting.any(axis=1)):
        bridge(means[:, band], lasting[band], widest)
    if whole.any():
        wide = np.isnan(means[whole.argmax()])
        for band, column in np.argwhere(wide & ~wide.all(axis=0)):
            means[:, band, column] = means[:, ~wide[:, column], column].mean(axis=1)
    tally.add_frames(Fault.PATCHY, kept & ~whole)
    tally.add_positions(Fault.FILLED, lasting.any(axis=0))
    return whole


def bridge(lines: np.ndarray, missing: np.ndarray, widest: int) -> None:
    """Fill, in place, the gaps of up to ``widest`` positions along the last axis."""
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
