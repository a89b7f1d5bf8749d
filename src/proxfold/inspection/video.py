"""Reduces all shots of a video and keeps them at hand, since the delay is known only at the end."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedRandom

import numpy as np

from proxfold.base.errors import InputError
from proxfold.inspection.checks.course import Course, low_modes
from proxfold.inspection.progress import tracked
from proxfold.inspection.rows import MIN_FRAMES, mean_of_bands, reducer_for
from proxfold.inspection.setup import Setup
from proxfold.recordings.read_ahead import read_ahead
from proxfold.recordings.reduction import ReducedShot, Reducer
from proxfold.recordings.shots import Shots


@dataclass(frozen=True)
class ReducedVideo:
    """The shots that have enough sound frames.

    Attributes:
        numbers: Of those shots in the input.
        names: Of those shots.
        dropped: The names of the others.
        course: Their low modes.
        mean_rise: Over shots and rows, (frames, positions), above each shot's first sound frame.
    """

    reducer: Reducer
    numbers: list[int]
    names: list[str]
    dropped: list[str]
    course: Course
    mean_rise: np.ndarray
    _store: BufferedRandom

    def __iter__(self) -> Iterator[ReducedShot]:
        positions = self.mean_rise.shape[1]
        self._store.seek(0)
        for name, kept in zip(self.names, self.course.kept, strict=True):
            rise = np.empty((len(kept), len(self.reducer.bands), positions), np.float32)
            self._store.readinto(rise.data)
            yield ReducedShot(name, rise, kept)


@contextmanager
def reduced_video(shots: Shots, setup: Setup) -> Iterator[ReducedVideo]:
    """Reduce every shot into a temporary file, so that memory does not grow with their number."""
    reducer, (frames, _, positions) = reducer_for(shots, setup), shots.shape
    numbers, names, dropped, modes, kept = [], [], [], [], []
    total = np.zeros((frames, positions))
    with tempfile.TemporaryFile() as store:
        for number, shot in enumerate(tracked(read_ahead(shots), len(shots), "Reducing shots")):
            reduced = reducer.video(shot, frames)
            if reduced.kept.sum() < max(frames / 4, MIN_FRAMES / 2):
                dropped.append(shot.name)
                continue
            lines = mean_of_bands(reduced.rise, reducer)
            total += lines
            numbers.append(number)
            names.append(shot.name)
            modes.append(low_modes(lines, setup))
            kept.append(reduced.kept)
            store.write(reduced.rise.data)
        if not names:
            raise InputError(
                f"{dropped[0]}: like every shot, has mostly blank, frozen or saturated frames, "
                "and shows no pulse"
            )
        width_mm = positions * setup.pixel_mm
        course = Course(np.stack(modes), np.stack(kept), setup.frame_rate_hz or 1.0, width_mm)
        yield ReducedVideo(reducer, numbers, names, dropped, course, total / len(names), store)
