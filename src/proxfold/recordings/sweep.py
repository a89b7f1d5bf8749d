"""The one pass over all pixels: each band's sums in each frame, and each pixel's extremes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from proxfold.recordings.readings import is_number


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
class Swept:
    """One band after the pass.

    Attributes:
        frames: Its rows as stored, (frames, rows, columns).
        sound: The numbers of the frames that went in.
        reference: What each pixel reads before the pulse, (rows, columns).
        rises: Over the reference, summed over the rows with NaN as 0, (sound frames, columns).
        low: Each pixel's least value, (rows, columns).
        high: Its greatest.
    """

    band: Band
    frames: np.ndarray
    sound: np.ndarray
    reference: np.ndarray
    rises: np.ndarray
    low: np.ndarray
    high: np.ndarray


def sweep(
    frames: np.ndarray, sound: np.ndarray, reference: np.ndarray, bands: Sequence[Band]
) -> Iterator[Swept]:
    """Yield each band of the frames, (frames, rows, columns)."""
    # A band of whole stored rows fits the cache. One that cuts across them is read best with all.
    groups = [bands] if frames.strides[1] < frames.strides[2] else [[band] for band in bands]
    for group in groups:
        rows = slice(group[0].rows.start, group[-1].rows.stop)
        parts = [slice(b.rows.start - rows.start, b.rows.stop - rows.start) for b in group]
        weights = [(part, band.summed) for part, band in zip(parts, group, strict=True)]
        sums, low, high = _pass([reference[rows], *(frames[n, rows] for n in sound)], weights)
        for band, part, total in zip(group, parts, sums, strict=True):
            total[1:] -= total[0]
            extremes = (np.ascontiguousarray(image[part]) for image in (low, high))
            yield Swept(
                band, frames[:, band.rows], sound, reference[band.rows], total[1:], *extremes
            )


@np.errstate(all="ignore")
def _pass(
    frames: list[np.ndarray], weights: list[tuple[slice, np.ndarray]]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the sums (bands, frames, columns), and the extremes in all frames but the first."""
    low, high = frames[1].copy("K"), frames[1].copy("K")
    # Single precision sums 16-bit counts exactly, over up to 256 rows.
    work = np.empty_like(low, np.result_type(low.dtype, np.float32))
    sums = np.empty((len(weights), len(frames), low.shape[1]), work.dtype)
    parts = [(work[rows], summed.astype(work.dtype)) for rows, summed in weights]
    for number, frame in enumerate(frames):
        np.copyto(work, frame)
        for (part, factors), total in zip(parts, sums[:, number], strict=True):
            np.matmul(factors, part, out=total)
            if frame.dtype.kind == "f" and not is_number(total).all():
                part[~is_number(part)] = 0
                np.matmul(factors, part, out=total)
        if number:
            np.minimum(low, frame, out=low)
            np.maximum(high, frame, out=high)
    return sums, low, high
