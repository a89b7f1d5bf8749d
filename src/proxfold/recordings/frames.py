"""Finds blank and frozen frames, from a sparse grid of their pixels where that settles it."""

import numpy as np

from proxfold.recordings.faults import Fault
from proxfold.recordings.readings import Scale

_GRID = (6, 64)
_UNREAD_SHARE = 0.1


def grid_of(frames: np.ndarray) -> np.ndarray:
    """Return a few hundred pixels of each frame: (frames, rows, columns) gives (frames, pixels)."""
    rows, columns = (
        max(size // count, 1) for size, count in zip(frames.shape[1:], _GRID, strict=True)
    )
    return frames[:, rows // 2 :: rows, columns // 2 :: columns].reshape(len(frames), -1)


def faulty_frames(
    frames: np.ndarray, grid: np.ndarray, previous: np.ndarray | None, scale: Scale
) -> dict[Fault, np.ndarray]:
    """Flag the frames to drop, by their fault.

    Args:
        frames: (frames, rows, columns).
        grid: Their ``grid_of``.
        previous: The frame before the first.
        scale: Of the camera.
    """
    unread = scale.unread(grid).mean(axis=1)
    # A frame is blank if it shows one value, or if much more of it is missing than of the best.
    even = np.mean(grid == grid[:, [grid.shape[1] // 2]], axis=1) > 0.95
    blank = (unread > unread.min() + _UNREAD_SHARE) | (unread == 1)
    for number in np.flatnonzero(even & ~blank):
        blank[number] = np.mean(frames[number] == grid[number, grid.shape[1] // 2]) > 0.98
    repeats = np.mean(grid[1:] == grid[:-1], axis=1) + unread[1:] > 0.9
    frozen = np.zeros(len(frames), bool)
    for number in np.flatnonzero(np.append(previous is not None, repeats) & ~blank):
        before = frames[number - 1] if number else previous
        frozen[number] = np.array_equal(frames[number], np.asarray(before), equal_nan=True)
    return {Fault.BLANK: blank, Fault.FROZEN: frozen}
