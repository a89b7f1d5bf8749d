"""Reduces all shots of a video and keeps them at hand, since the delay is known only at the end."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from io import BufferedRandom
from typing import Self

import numpy as np

from proxfold.base.errors import InputError
from proxfold.inspection.checks.course import Course, low_modes
from proxfold.inspection.progress import tracked
from proxfold.inspection.rows import MIN_FRAMES, mean_of_bands, reducer_for
from proxfold.inspection.setup import Setup
from proxfold.recordings.read_ahead import read_ahead
from proxfold.recordings.reduction import ReducedShot, Reducer
from proxfold.recordings.shots import Shots
from proxfold.recordings.timing import ticks_of


@dataclass(frozen=True, eq=False)
class ReducedVideo:
    """The shots that have enough sound frames, on a clock that ticks at the frame rate.

    Attributes:
        numbers: Of those shots in the input.
        names: Of those shots.
        dropped: The names of the others.
        sound: Whether each stored frame is sound, (shots, frames).
        ticks: At which each stored frame was taken, (shots, frames). Lost frames leave gaps.
        emissivity: The rise is divided by it, (positions,).
    """

    setup: Setup
    reducer: Reducer
    numbers: list[int]
    names: list[str]
    dropped: list[str]
    sound: np.ndarray
    ticks: np.ndarray
    emissivity: np.ndarray
    _store: BufferedRandom

    @cached_property
    def sources(self) -> np.ndarray:
        """The sound stored frame at each tick, or −1 for none, (shots, frames)."""
        sources = np.full(self.ticks.shape, -1)
        shots, frames = np.nonzero(self.sound & (self.ticks < self.ticks.shape[1]))
        sources[shots, self.ticks[shots, frames]] = frames
        return sources

    @cached_property
    def course(self) -> Course:
        """The low modes of the mean over all rows."""
        modes = [low_modes(line.rise[:, 0], self.setup) for line in self.lines()]
        width_mm = len(self.emissivity) * self.setup.pixel_mm
        return Course(np.stack(modes), self.sources >= 0, self.setup.frame_rate_hz or 1.0, width_mm)

    def with_jumps(self, jumps: dict[int, tuple[int, int]]) -> Self:
        """Return the video with frames missing before some ticks, given by shot."""
        ticks = self.ticks.copy()
        for shot, (tick, missing) in jumps.items():
            ticks[shot, ticks[shot] >= tick] += missing
        return replace(self, ticks=ticks)

    def lines(self) -> Iterator[ReducedShot]:
        """Yield the shots with one band, the mean over all rows."""
        return self._read(np.s_[-1:])

    def __iter__(self) -> Iterator[ReducedShot]:
        """Yield the shots with each band, and then with the mean over all rows as a last band."""
        return self._read(np.s_[:])

    def _read(self, bands: slice) -> Iterator[ReducedShot]:
        shape = (len(self.reducer.bands) + 1, self.ticks.shape[1], len(self.emissivity))
        size = np.dtype(np.float32).itemsize * int(np.prod(shape))
        for number, (name, sources) in enumerate(zip(self.names, self.sources, strict=True)):
            stored = np.memmap(self._store, np.float32, "r", number * size, shape)[bands]
            rise = np.asarray(stored).swapaxes(0, 1)[sources]
            rise[sources < 0] = 0
            rise /= self.emissivity
            yield ReducedShot(name, rise, sources >= 0)


@contextmanager
def reduced_video(shots: Shots, setup: Setup) -> Iterator[ReducedVideo]:
    """Reduce every shot into a temporary file, so that memory does not grow with their number."""
    reducer, (frames, _, positions) = reducer_for(shots, setup), shots.shape
    numbers, names, dropped, sound, ticks = [], [], [], [], []
    with tempfile.TemporaryFile() as store:
        for number, shot in enumerate(tracked(read_ahead(shots), len(shots), "Reducing shots")):
            reduced, taken = reducer.video(shot, frames), ticks_of(shot.times_s, frames)
            if reduced.kept[taken < frames].sum() < max(frames / 4, MIN_FRAMES / 2):
                dropped.append(shot.name)
                continue
            numbers.append(number)
            names.append(shot.name)
            sound.append(reduced.kept)
            ticks.append(taken)
            for band in (*reduced.rise.swapaxes(0, 1), mean_of_bands(reduced.rise, reducer)):
                store.write(np.ascontiguousarray(band).data)
        if not names:
            raise InputError(
                f"{dropped[0]}: like every shot, has mostly blank, frozen or saturated frames, "
                "and shows no pulse"
            )
        store.flush()
        even = np.ones(positions, np.float32)
        yield ReducedVideo(
            setup, reducer, numbers, names, dropped, np.stack(sound), np.stack(ticks), even, store
        )
