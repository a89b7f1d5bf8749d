"""Averages a band of rows in each frame, over the pixels that give a reading.

One pass takes the sums and each pixel's extremes. The extremes show which pixels ever fail; only
those are read again, while the band is still in the cache, and taken back out of the sums.
"""

import dataclasses
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from proxfold.recordings.faults import Fault, Tally
from proxfold.recordings.readings import Scale, full_scale, is_number, plateau

# With fewer frames, a sound pixel can stay constant by chance.
_FRAMES_TO_JUDGE = 8
# Leaving out more of a column's pixels would keep those that noise held below a ceiling.
_LOST_SHARE = 0.25
_STILL_SHARE = 0.001


@dataclass(frozen=True)
class Band:
    """A stretch of rows.

    Attributes:
        rows: Within the region of interest.
        usable: Its pixels outside all masks, (rows, columns).
    """

    rows: slice
    usable: np.ndarray

    @cached_property
    def summed(self) -> np.ndarray:
        """The rows that are not masked throughout."""
        return np.count_nonzero(self.usable, axis=1) > 0

    @cached_property
    def counts(self) -> np.ndarray:
        """The usable pixels in each column."""
        return self.usable.sum(axis=0, dtype=np.float32)

    @cached_property
    def hidden(self) -> np.ndarray:
        """The masked pixels that get into a sum which is needed."""
        return ~self.usable & self.summed[:, None] & (self.counts > 0)


@dataclass(frozen=True)
class _Verdict:
    """Pixels to leave out of all frames, pixels that fail in some, and the camera's scale."""

    dead: np.ndarray
    erratic: np.ndarray
    fitful: np.ndarray
    scale: Scale


def band_mean(
    frames: np.ndarray,
    sound: np.ndarray,
    reference: np.ndarray,
    band: Band,
    scale: Scale,
    tally: Tally,
) -> np.ndarray:
    """Return the mean rise above the reference, (sound frames, columns), NaN where unknown.

    Args:
        frames: The band's rows as stored, (frames, rows, columns).
        sound: The numbers of the frames to use.
        reference: What each pixel reads before the pulse.
        band: Gives the masks.
        scale: Of the camera.
        tally: Learns of the faulty pixels.
    """
    rises, low, high = _sweep([frames[number] for number in sound], reference, band.summed)
    verdict = _judge(low, high, len(sound), band, scale)
    again = verdict.dead | verdict.erratic | verdict.fitful | scale.unread(reference)
    again &= band.usable
    again |= band.hidden
    rows, columns = np.divmod(np.flatnonzero(again), again.shape[1])
    if not rows.size:
        return rises / np.where(band.counts > 0, band.counts, np.nan)
    order = np.argsort(columns, kind="stable")
    pixels = rows[order], columns[order]
    series = np.empty((len(sound) + 1, len(rows)), np.result_type(frames, reference))
    series[0], series[1:] = reference[pixels], low[pixels]
    moving = np.flatnonzero(~verdict.dead[pixels])
    series[1:, moving] = frames[:, pixels[0][moving], pixels[1][moving]][sound]
    faults = verdict.scale.faults(series)
    unread = np.logical_or.reduce(list(faults.values()))
    usable, dead, erratic = (
        flags[pixels] for flags in (band.usable, verdict.dead, verdict.erratic)
    )
    failed = {fault: samples.any(axis=0) & usable & ~dead for fault, samples in faults.items()}
    for fault, flags in {Fault.DEAD: dead, Fault.ERRATIC: erratic, **failed}.items():
        tally.add_pixels(fault, (pixels[0][flags] + band.rows.start, pixels[1][flags]))

    counted = usable & ~(dead | erratic | unread[0])
    series = np.where(faults[Fault.NAN], 0, series).astype(rises.dtype)
    cells, firsts = np.unique(pixels[1], return_index=True)

    def by_cell(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values.T, firsts, dtype=rises.dtype).T

    sums = rises[:, cells] - by_cell((series[1:] - series[0]) * (unread[1:] | ~counted))
    left, lost = band.counts[cells] - by_cell(usable & ~counted), by_cell(unread[1:] & counted)
    bearable = lost <= np.minimum(np.maximum(_LOST_SHARE * left, 1), left - 1)
    rises /= np.where(band.counts > 0, band.counts, np.nan)
    rises[:, cells] = sums / np.where(bearable, left - lost, np.nan)
    return rises


@np.errstate(all="ignore")
def _sweep(
    frames: list[np.ndarray], reference: np.ndarray, summed: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each frame's sums less the reference's, and each pixel's least and greatest value."""
    low, high = frames[0].copy("K"), frames[0].copy("K")
    # Single precision sums 16-bit counts exactly, over up to 256 rows.
    work = np.empty_like(low, np.result_type(low.dtype, np.float32))
    sums = np.empty((len(frames) + 1, low.shape[1]), work.dtype)
    weights = summed.astype(work.dtype)
    for frame, total in zip([reference, *frames], sums, strict=True):
        np.copyto(work, frame)
        np.dot(weights, work, out=total)
        if frame.dtype.kind == "f" and not is_number(total).all():
            work[~is_number(work)] = 0
            np.dot(weights, work, out=total)
        if frame is not reference:
            np.minimum(low, frame, out=low)
            np.maximum(high, frame, out=high)
    sums[1:] -= sums[0]
    return sums[1:], low, high


@np.errstate(all="ignore")
def _judge(low: np.ndarray, high: np.ndarray, frames: int, band: Band, scale: Scale) -> _Verdict:
    enough = frames >= _FRAMES_TO_JUDGE
    dead = (high == low) & band.usable if enough else np.zeros(low.shape, bool)
    live = band.usable & ~(scale.unread(low) | dead) & is_number(high)
    peaks = np.where(live, high, 0) if high.dtype.kind == "f" else high * live
    ceiling = min(scale.ceiling, full_scale(peaks.max().item()))
    if ceiling < np.inf:
        live &= high < ceiling
    spread = np.subtract(high, low, dtype=np.float32)
    spread[~live] = 0
    ones = np.ones(len(low), np.float32)
    usual = ones @ spread / np.maximum(ones @ live.astype(np.float32), 1)
    if dead.any() and (moving := np.flatnonzero(usual)).size:
        # In a video without noise, a cold stretch is constant too; its neighbours barely move.
        floor = max(_STILL_SHARE * usual.max(), 0 if low.dtype.kind == "f" else 2)
        dead &= np.interp(np.arange(len(usual)), moving, usual[moving]) > floor
    erratic = spread > (4 * usual + usual.mean() if enough else np.inf)
    peaks[erratic | ~live] = 0
    if scale.ceiling == np.inf and (clip := plateau(peaks)) < ceiling:
        ceiling = clip
        live &= high < ceiling
    fitful = band.usable & ~live
    return _Verdict(dead, erratic, fitful, dataclasses.replace(scale, ceiling=ceiling))
