"""Averages frames along the stripes, over the pixels that give a reading.

One pass over the frames takes each band's sums and each pixel's extremes. The extremes show which
pixels ever fail; only those are read again, and taken back out of the sums.
"""

import dataclasses
from dataclasses import dataclass

import numpy as np

from proxfold.recordings.faults import Fault, Tally
from proxfold.recordings.readings import Scale, full_scale, is_number, plateau

# With fewer frames, a sound pixel can stay constant by chance.
_FRAMES_TO_JUDGE = 8
# Leaving out more of a band's pixels would keep those that noise happened to hold below a ceiling.
_LOST_SHARE = 0.25


@dataclass(frozen=True)
class Bands:
    """Bands of rows, each a run of the rows that are not masked throughout.

    Attributes:
        rows: The row numbers of each band.
        usable: The pixels outside all masks, (rows, columns).
    """

    rows: list[np.ndarray]
    usable: np.ndarray

    def slices(self) -> list[slice]:
        """Return the stretch of rows that holds each band."""
        return [slice(rows[0], rows[-1] + 1) for rows in self.rows]

    def count(self, image: np.ndarray, dtype: type = np.float32) -> np.ndarray:
        """Sum an image over each band's stretch: (bands, columns)."""
        return np.stack([image[rows].sum(axis=0, dtype=dtype) for rows in self.slices()])


def band_means(
    frames: list[np.ndarray], reference: np.ndarray, bands: Bands, scale: Scale, tally: Tally
) -> np.ndarray:
    """Return the mean rise above the reference, (frames, bands, columns), NaN where unknown.

    Args:
        frames: Each (rows, columns), as stored.
        reference: What each pixel reads before the pulse.
        bands: Of rows.
        scale: Of the camera.
        tally: Learns of the faulty pixels.
    """
    sums, low, high = _sweep([reference, *frames], bands)
    excluded, fitful, scale = _judge(low, high, reference, len(frames), bands, scale, tally)
    rises = sums[1:]
    rises -= sums[0]
    counts = bands.count(bands.usable & ~excluded)
    # Rows and columns that are masked throughout need not be read again.
    summed = np.zeros(len(low), bool)
    summed[np.concatenate(bands.rows)] = True
    again = (excluded | fitful | ~bands.usable) & summed[:, None]
    for band, stretch in enumerate(bands.slices()):
        wanted = again[stretch] & (bands.usable[stretch].any(axis=0))
        rows, columns = np.divmod(np.flatnonzero(wanted), wanted.shape[1])
        if not rows.size:
            continue
        order = np.argsort(columns, kind="stable")
        pixels = rows[order] + stretch.start, columns[order]
        series = np.stack([frame[pixels] for frame in [reference, *frames]])
        counted = bands.usable[pixels] & ~excluded[pixels]
        unread = _unread(series, pixels, low, high, bands, scale, tally)[1:]
        series = np.where(is_number(series), series, 0).astype(rises.dtype)
        cells, firsts = np.unique(pixels[1], return_index=True)
        surplus = (series[1:] - series[0]) * (unread | ~counted)
        rises[:, band, cells] -= np.add.reduceat(surplus, firsts, axis=1)
        lost = np.add.reduceat(unread & counted, firsts, axis=1, dtype=np.float32)
        full = counts[band, cells]
        bearable = lost <= np.minimum(np.maximum(_LOST_SHARE * full, 1), full - 1)
        rises[:, band, cells] *= full / np.where(bearable, full - lost, np.nan)
    rises /= np.where(counts > 0, counts, np.float32(np.nan))
    return rises.astype(np.float32, copy=False)


@np.errstate(all="ignore")
def _sweep(frames: list[np.ndarray], bands: Bands) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the bands' sums in each frame, and each pixel's extremes after the first frame."""
    low, high = frames[1].copy("K"), frames[1].copy("K")
    # Single precision sums 16-bit counts exactly, over up to 256 rows.
    work = np.empty_like(low, np.result_type(low.dtype, np.float32))
    sums = np.empty((len(frames), len(bands.rows), low.shape[1]), work.dtype)
    parts = [
        (np.isin(np.arange(len(low))[stretch], rows).astype(work.dtype), work[stretch])
        for rows, stretch in zip(bands.rows, bands.slices(), strict=True)
    ]
    for number, (frame, total) in enumerate(zip(frames, sums, strict=True)):
        np.copyto(work, frame)
        if number:
            np.minimum(low, frame, out=low)
            np.maximum(high, frame, out=high)
        for (weights, part), row in zip(parts, total, strict=True):
            np.matmul(weights, part, out=row)
            if frame.dtype.kind == "f" and not is_number(row).all():
                part[~is_number(part)] = 0
                np.matmul(weights, part, out=row)
    return sums, low, high


def _judge(
    low: np.ndarray,
    high: np.ndarray,
    reference: np.ndarray,
    frames: int,
    bands: Bands,
    scale: Scale,
    tally: Tally,
) -> tuple[np.ndarray, np.ndarray, Scale]:
    """Return the pixels to leave out of all frames, those that fail in some, and the ceiling."""
    live = bands.usable & ~scale.unread(low) & is_number(high)
    with np.errstate(all="ignore"):
        spread = np.subtract(high, low, dtype=np.float32)
    constant = (high == low) & bands.usable & (frames >= _FRAMES_TO_JUDGE)
    ceiling = min(scale.ceiling, full_scale(float(high[live & ~constant].max(initial=0))))
    live &= high < ceiling
    spread[~live] = 0
    usual = bands.count(spread) / np.maximum(bands.count(live), 1)
    noisy = np.count_nonzero(constant) < constant.size / 2
    dead, erratic = constant, np.zeros_like(live)
    for stretch, level in zip(bands.slices(), usual, strict=True):
        if not noisy:  # Without noise, only pixels among warm ones must move.
            dead[stretch] &= level > 0.05 * usual.max()
        erratic[stretch] = spread[stretch] > 4 * level + usual.mean()
    if frames < _FRAMES_TO_JUDGE:
        erratic[:] = False
    peaks = high[live & ~(dead | erratic)]
    if peaks.size and scale.ceiling == np.inf:
        ceiling = min(ceiling, plateau(peaks))
    scale = dataclasses.replace(scale, ceiling=ceiling)
    tally.add_places(Fault.DEAD, low.shape, dead)
    tally.add_places(Fault.ERRATIC, low.shape, erratic)
    fitful = bands.usable & ~(live & (high < ceiling))
    return dead | erratic | (bands.usable & scale.unread(reference)), fitful, scale


def _unread(
    series: np.ndarray,
    pixels: tuple[np.ndarray, np.ndarray],
    low: np.ndarray,
    high: np.ndarray,
    bands: Bands,
    scale: Scale,
    tally: Tally,
) -> np.ndarray:
    """Tell which samples of these pixels, (frames, pixels), are no readings, and count why."""
    faults = scale.faults(series)
    # A pixel that is stuck at such a value has been counted as dead.
    news = bands.usable[pixels] & (
        (low[pixels] != high[pixels]) | (len(series) <= _FRAMES_TO_JUDGE)
    )
    for fault, samples in faults.items():
        failing = samples.any(axis=0) & news
        tally.add_places(fault, low.shape, (pixels[0][failing], pixels[1][failing]))
    return np.logical_or.reduce(list(faults.values()))
