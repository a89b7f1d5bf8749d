"""Reads the shots a second time, for results in two dimensions.

The first reading has found the faults and the timing, so this one keeps nothing on disk.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from proxfold.inspection.progress import tracked
from proxfold.recordings.gaps import bridge
from proxfold.recordings.reduction import CHUNK_PIXELS
from proxfold.recordings.shots import Shots


@dataclass(frozen=True, eq=False)
class Rereading:
    """What the first reading has learned.

    Attributes:
        numbers: Of the shots that were kept, in the input.
        sources: The stored frame at each tick of the clock, or −1 for none, (shots, frames).
        faulty: The pixels that are masked or marked or that ever failed, (rows, positions).
        widest_gap: The most neighbouring positions that may be interpolated.
        ambient: Of each thermogram. The rise of a video counts from its first sound frame.
        emissivity: Relative to that of most of the face, (positions,).
    """

    shots: Shots
    numbers: np.ndarray
    sources: np.ndarray
    faulty: np.ndarray
    widest_gap: int
    ambient: np.ndarray | None = None
    emissivity: np.ndarray | float = 1.0

    def __iter__(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield each shot's repaired rise, (frames, rows, positions), and which frames are sound.

        The other frames hold 0.
        """
        return self.reduced(lambda rise: rise)

    def reduced(
        self, reduce: Callable[[np.ndarray], np.ndarray]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the same, with frames made smaller as they are read, so that long shots fit."""
        for index, sources in enumerate(tracked(self.sources, len(self.sources), "Reading rows")):
            kept, parts = sources >= 0, np.concatenate([*map(reduce, self._rises(index))])
            frames = np.zeros((len(kept), *parts.shape[1:]), np.float32)
            frames[kept] = parts
            yield frames, kept

    def _rises(self, index: int) -> Iterator[np.ndarray]:
        """Yield the rise in one shot's sound frames, a few at a time."""
        shot, sources = self.shots[int(self.numbers[index])], self.sources[index]
        sound = sources[sources >= 0]
        level = None if self.ambient is None else self.ambient[index]
        parts = min(sound.size * self.faulty.size // CHUNK_PIXELS + 1, sound.size)
        for frames in np.array_split(sound, parts):
            stored = shot.read(int(frames[0]), int(frames[-1]) + 1)[frames - frames[0]]
            level = stored[0].copy() if level is None else level
            with np.errstate(all="ignore"):
                rise = np.subtract(stored, level, dtype=np.result_type(stored.dtype, np.float32))
                rise = rise.astype(np.float32, copy=False)
            yield self._repaired(rise)

    def _repaired(self, rise: np.ndarray) -> np.ndarray:
        """Interpolate along the stripes, and across them where a position has no sound pixel."""
        rows, columns, above, below, shares = self._neighbours
        upper, lower = rise[:, above, columns], rise[:, below, columns]
        rise[:, rows, columns] = upper + shares * (lower - upper)
        if np.ptp(self.emissivity):
            rise /= self.emissivity
        if (lost := np.logical_and.reduce(self.faulty)).any():
            rise[..., lost] = np.nan_to_num(rise[..., lost], posinf=0, neginf=0)
            bridge(rise, lost, self.widest_gap)
        return rise

    @cached_property
    def _neighbours(self) -> tuple[np.ndarray, ...]:
        """Return each faulty pixel, the nearest sound rows around it, and the lower one's share."""
        count = len(self.faulty)
        index = np.arange(count)[:, None]
        above = np.maximum.accumulate(np.where(self.faulty, -1, index))
        below = np.minimum.accumulate(np.where(self.faulty, count, index)[::-1])[::-1]
        rows, columns = np.nonzero(self.faulty & ~self.faulty.all(axis=0))
        above, below = above[rows, columns], below[rows, columns]
        above, below = np.where(above < 0, below, above), np.where(below == count, above, below)
        shares = (rows - above) / np.maximum(below - above, 1)
        return rows, columns, above, below, shares.astype(np.float32)
