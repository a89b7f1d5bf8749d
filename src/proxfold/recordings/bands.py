"""Averages a band of rows in each frame, over the pixels that give a reading.

The pixels' extremes show which of them ever fail. Only those are read again, while the band is
still in the cache, and taken back out of the sums.
"""

import dataclasses
from dataclasses import dataclass

import numpy as np

from proxfold.recordings.faults import Fault, Tally
from proxfold.recordings.readings import Scale, full_scale, is_number, plateau
from proxfold.recordings.sweep import Band, Swept

# With fewer frames, a sound pixel can stay constant by chance.
_FRAMES_TO_JUDGE = 8
# Leaving out more of a column's pixels would keep those that noise held below a ceiling.
_LOST_SHARE = 0.25
_STILL_SHARE = 0.001


@dataclass(frozen=True)
class _Verdict:
    """Pixels to leave out of all frames, pixels that fail in some, and the camera's scale."""

    dead: np.ndarray
    erratic: np.ndarray
    fitful: np.ndarray
    scale: Scale


def band_mean(swept: Swept, scale: Scale, tally: Tally) -> np.ndarray:
    """Return the mean rise, (sound frames, columns), NaN where unknown, and tally faulty pixels."""
    band, sound, reference, rises = swept.band, swept.sound, swept.reference, swept.rises
    verdict = _judge(swept.low, swept.high, len(sound), band, scale)
    again = verdict.dead | verdict.erratic | verdict.fitful | scale.unread(reference)
    again &= band.usable
    again |= band.hidden
    rows, columns = np.divmod(np.flatnonzero(again), again.shape[1])
    if not rows.size:
        return rises / np.where(band.counts > 0, band.counts, np.nan)
    order = np.argsort(columns, kind="stable")
    pixels = rows[order], columns[order]
    series = np.empty((len(sound) + 1, len(rows)), np.result_type(swept.frames, reference))
    series[0], series[1:] = reference[pixels], swept.low[pixels]
    moving = np.flatnonzero(~verdict.dead[pixels])
    series[1:, moving] = swept.frames[:, pixels[0][moving], pixels[1][moving]][sound]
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
