"""What every reader returns: an array that stays on disk, and what the file says about it."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from proxfold.base.errors import InputError

Axis = Literal["shot", "frame", "row", "column"]
Index = tuple[int | slice, ...]
Reader = Callable[[Index], np.ndarray]

IMAGE: tuple[Axis, ...] = ("row", "column")
VIDEO: tuple[Axis, ...] = ("frame", *IMAGE)
MAX_WHOLE_BYTES = 2**30


@dataclass(frozen=True)
class Recording:
    """One file, of which only the header has been read.

    Attributes:
        format: The format's name, for people.
        shape: In the order in which the format's own software shows the axes.
        read: Returns the values at an index that has one entry for each axis.
        axes: The order of the axes, where the format fixes it.
        unit: Of the values that ``read`` returns, where the file states it.
        frame_rate_hz: The rate that the header states.
        times_s: Each frame's time stamp, from any origin.
        variable: The array that was chosen, in a format that can hold several.
        decoded: Whether reading has to unpack or convert the values, and is thus slow.
        remarks: What a user should know about how the file was understood.
        empty_lines: Lines of a table that were passed over, but could be rows without values.
    """

    format: str
    shape: tuple[int, ...]
    read: Reader
    axes: tuple[Axis, ...] | None = None
    unit: str | None = None
    frame_rate_hz: float | None = None
    times_s: np.ndarray | None = None
    variable: str | None = None
    decoded: bool = False
    remarks: tuple[str, ...] = ()
    empty_lines: tuple[int, ...] = ()


def require_bytes(path: Path, needed: int) -> None:
    """Refuse a file that ends before the byte to which its header points."""
    size = path.stat().st_size
    if needed > size:
        raise InputError(f"is cut short: its header needs {needed:,} bytes, and it has {size:,}")


def mapped(path: Path, dtype: Any, offset: int, shape: tuple[int, ...]) -> Reader:
    """Read values that lie unpacked in the file, in C order.

    Each call maps the file anew, so that pages leave memory with the array that was returned.
    """
    require_bytes(path, offset + math.prod(shape) * np.dtype(dtype).itemsize)
    return lambda index: np.asarray(np.memmap(path, dtype, "r", offset, shape))[index]


def reversed_axes(read: Reader) -> Reader:
    """Read an array that is stored in Fortran order."""
    return lambda index: read(index[::-1]).T


def whole(load: Callable[[], np.ndarray], size_bytes: int) -> Reader:
    """Read an array that can only be loaded in one piece, on first use."""
    require_small(size_bytes)
    once = functools.cache(load)
    return lambda index: once()[index]


def require_small(size_bytes: int) -> None:
    """Refuse what would have to be held in memory at once and is too large for that."""
    if size_bytes > MAX_WHOLE_BYTES:
        raise InputError(
            f"needs {size_bytes / 2**30:.1f} GiB at once, above this format's limit of "
            f"{MAX_WHOLE_BYTES >> 30} GiB; save one file per shot, or use .npy, HDF5 or MAT v7.3"
        )


def paged(load: Callable[[list[int]], np.ndarray], shape: tuple[int, ...]) -> Reader:
    """Read an array whose images, the last two axes, are stored one by one.

    ``load`` returns the images with the given numbers, counted in C order.
    """

    def read(index: Index) -> np.ndarray:
        pages = np.arange(math.prod(shape[:-2])).reshape(shape[:-2])[index[:-2]]
        images = load(np.ravel(pages).tolist()).reshape(*np.shape(pages), *shape[-2:])
        return images[(..., *index[-2:])]

    return read


def frames_shape(frames: int, height: int, width: int) -> tuple[tuple[int, ...], tuple[Axis, ...]]:
    """Return the shape and axes of a camera's file, in which one frame is just an image."""
    return ((height, width), IMAGE) if frames == 1 else ((frames, height, width), VIDEO)
