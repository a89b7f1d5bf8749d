"""Reduces raw video, shot by shot, to the rise in a few bands of rows."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.bands import band_mean
from proxfold.recordings.faults import Fault, Tally
from proxfold.recordings.frames import faulty_frames, grid_of
from proxfold.recordings.gaps import fill_gaps, runs
from proxfold.recordings.layout import Layout
from proxfold.recordings.readings import Scale
from proxfold.recordings.shots import Shot
from proxfold.recordings.sweep import Band, sweep

# The pixels read at once: one shot of 1280 × 450 × 100, which is 480 MB in double precision.
CHUNK_PIXELS = 60_000_000


@dataclass(frozen=True)
class ReducedShot:
    """One shot without its faults.

    Attributes:
        name: Where it came from.
        rise: Above the first sound frame, (frames, bands, positions), and 0 in dropped frames.
        kept: Whether each frame is sound.
    """

    name: str
    rise: np.ndarray
    kept: np.ndarray


class Reducer:
    """Reduces the shots of one recording, and tallies their faults.

    Args:
        layout: Gives the masks and the saturation.
        image: Pixels in the region of interest, along and across the stripes.
        bands: The most bands to form.
        widest_gap: The most neighbouring positions that may be interpolated.
    """

    def __init__(self, layout: Layout, image: tuple[int, ...], bands: int, widest_gap: int) -> None:
        self._layout, self._image, self._widest_gap = layout, image, widest_gap
        usable = np.ones(image, bool)
        for mask in layout.masks:
            usable[layout.covered(mask)] = False
        rows = np.flatnonzero(usable.any(axis=1))
        if not rows.size:
            raise InputError("the masks cover the whole region of interest")
        groups = np.array_split(rows, min(bands, len(rows)))
        stretches = [slice(int(group[0]), int(group[-1]) + 1) for group in groups]
        self.bands = [Band(stretch, usable[stretch]) for stretch in stretches]
        self._ceiling = np.inf if layout.saturation is None else layout.saturation
        self.tally = Tally(image)
        self.tally.add_pixels(Fault.MASKED, ~usable)

    def video(self, shot: Shot, frames: int, ambient: float | None = None) -> ReducedShot:
        """Reduce a shot, reading each frame once.

        Args:
            shot: Or a series of thermograms, taken for the frames of one shot.
            frames: Their number.
            ambient: The level from which the rise is counted, in place of the first frame.
        """
        image, self.tally.shot = self._image, shot.name
        rise = np.zeros((frames, len(self.bands), image[1]), np.float32)
        kept = np.zeros(frames, bool)
        reference = None if ambient is None else np.full(image, ambient, np.float32)
        previous = None
        for start, stop in _chunks(frames, math.prod(image)):
            chunk = _frame_by_frame(shot.read(start, stop))
            grid = grid_of(chunk)
            scale = Scale.of(grid if ambient is None else np.array(ambient))
            faulty = faulty_frames(chunk, grid, previous, scale)
            for fault, flags in faulty.items():
                self.tally.add_frames(fault, flags, start)
            sound = np.flatnonzero(~np.logical_or.reduce(list(faulty.values())))
            previous = chunk[-1].copy("K") if stop < frames else None
            if sound.size:
                scale = Scale(scale.zero_is_missing, self._ceiling)
                reference = chunk[sound[0]].copy("K") if reference is None else reference
                for number, swept in enumerate(sweep(chunk, sound, reference, self.bands)):
                    rise[start + sound, number] = band_mean(swept, scale, self.tally)
                del swept
                kept[start + sound] = True
            del chunk  # Before the next one is read.
        return ReducedShot(shot.name, rise, self.fill(rise, kept, shot))

    def fill(self, means: np.ndarray, kept: np.ndarray, shot: Shot) -> np.ndarray:
        """Replace NaN in (frames, bands, positions), and tell which kept frames are then whole."""
        whole = fill_gaps(means, kept, self._widest_gap, self.tally)
        means[~whole] = 0
        if np.isnan(means.min()):
            across = self._layout.across
            gaps = runs(np.isnan(means).any(axis=(0, 1))) + self._layout.origin(across)
            raise InputError(
                f"{shot.name}: {across}s {gaps[0].tolist()} are masked, dead, saturated or "
                f"without a reading, and at most {self._widest_gap} in a row can be bridged; set "
                f"`{across}s` to one side of them"
            )
        return whole


def _chunks(frames: int, pixels: int) -> Iterator[tuple[int, int]]:
    count = min(math.ceil(frames * pixels / CHUNK_PIXELS), frames)
    return itertools.pairwise(frames * number // count for number in range(count + 1))


def _frame_by_frame(chunk: np.ndarray) -> np.ndarray:
    """Return the chunk with each frame in one piece of memory, and in the machine's byte order."""
    if chunk.dtype.isnative and chunk.strides[0] >= max(chunk.strides[1:]):
        return chunk
    if chunk.strides[1] < chunk.strides[2] and chunk.shape[1] > 1:
        return _frame_by_frame(chunk.swapaxes(1, 2)).swapaxes(1, 2)
    ordered = np.empty(chunk.shape, chunk.dtype.newbyteorder("="))
    for row in range(chunk.shape[1]):  # One row of all frames fits the cache.
        ordered[:, row] = chunk[:, row]
    return ordered
