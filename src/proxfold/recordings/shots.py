"""Presents any input as shots of frames whose rows follow the stripes."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.folders import Listing, list_input
from proxfold.recordings.layout import Layout
from proxfold.recordings.opening import TEXT_SUFFIXES, open_recording
from proxfold.recordings.recording import IMAGE, Axis, Recording
from proxfold.recordings.timing import timing_problems

# Small shots that share a file are read this many pixels at a time. One by one, each would unpack
# or pass over much of the file again.
_BLOCK_PIXELS = 2**24


@dataclass(frozen=True)
class Shot:
    """One shot, still on disk.

    Attributes:
        name: Its file or folder, and its number if it shares a file.
        read: Returns frames ``start`` to ``stop`` of the region of interest, as (frames, along the
            stripes, across them).
        times_s: The time stamps of the frames in use, from any origin, if the files have them.
    """

    name: str
    read: Callable[[int, int], np.ndarray]
    times_s: np.ndarray | None = None


class Shots:
    """All shots of an input. Every binary file's header is checked before any pixel is read.

    Attributes:
        shape: Of each shot's region of interest: frames, along the stripes, across them.
        image_shape: Of the whole stored image: along the stripes, across them.
        unit: Of the values, where the files state it.
    """

    def __init__(self, inputs: Sequence[Path] | Listing, layout: Layout) -> None:
        self.layout = layout
        self.listing = inputs if isinstance(inputs, Listing) else list_input(inputs)
        files = self.listing.files
        self._first = first = open_recording(files[0], layout.variable, layout.decimal)
        self.unit = first.unit
        self._stored = self._stored_axes()
        self._framewise = "frame" in layout.axes and "frame" not in self._stored
        self._groups = self.listing.groups if self._framewise else [[file] for file in files]
        if "frame" not in layout.axes and 1 < len(self.listing.groups) < len(files):
            raise InputError(
                f"{files[0].parent}: looks like a shot's frames, but axes has no frame"
            )
        self.shape = self._region(self._groups[0], first)
        sizes = dict(zip(self._stored, first.shape, strict=True))
        self.image_shape = tuple(sizes.get(axis, 1) for axis in self._presented[1:])
        self._places: list[tuple[list[Path], int]] = []
        for group in self._groups:
            # Text has no header to check, and is parsed only once, when its turn comes.
            binary = group[0].suffix.lower() not in TEXT_SUFFIXES or "shot" in self._stored
            recordings = [self._open(file) for file in group] if binary else [self._open(files[0])]
            self._require_frames(group, recordings[0])
            self._places += [(group, number) for number in range(self._shots_in(recordings[0]))]

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Shot]:
        return itertools.chain.from_iterable(map(self._shots_of, self._groups))

    def __getitem__(self, index: int) -> Shot:
        group, number = self._places[index]
        return next(itertools.islice(self._shots_of(group), number, None))

    def remarks(self, frame_rate_hz: float | None) -> list[str]:
        """Return what a user should know about how the input was understood."""
        names = [path.name for path in self.listing.ignored if path.suffix not in (".yaml", ".yml")]
        ignored = f"Not read as part of the recording: {', '.join(names[:10])}"
        image = np.empty(self.shape[1:], bool)
        idle = [mask for mask in self.layout.masks if not image[self.layout.covered(mask)].size]
        return [
            *self._first.remarks,
            *([f"{len(idle)} mask(s) lie outside the region, and cover nothing."] if idle else []),
            *(timing_problems(self._first, frame_rate_hz) if frame_rate_hz else []),
            *([f"{ignored}{' …' if len(names) > 10 else '.'}"] if names else []),
        ]

    @property
    def _presented(self) -> tuple[Axis, ...]:
        return ("frame", self.layout.along, self.layout.across)

    def _shots_of(self, group: list[Path]) -> Iterator[Shot]:
        if self._framewise:
            name, reader = str(self._name(group)), functools.partial(self._read_files, group)
            stamped = self._first.times_s is not None
            yield Shot(name, reader, self._times(map(self._open, group)) if stamped else None)
            return
        recording = self._open(group[0])
        self._require_frames(group, recording)
        count, times_s = self._shots_in(recording), self._times([recording])
        per_block = min(_BLOCK_PIXELS // math.prod(self.shape), count)

        @functools.lru_cache(1)
        def block(number: int) -> np.ndarray:
            shots = slice(number * per_block, (number + 1) * per_block)
            return np.array(self._read(recording, shots, 0, self.shape[0]))

        def read(number: int, start: int, stop: int) -> np.ndarray:
            if per_block > 1:
                return block(number // per_block)[number % per_block, start:stop]
            return self._read(recording, number, start, stop)

        for number in range(count):
            name = f"{group[0]}, shot {number}" if "shot" in self._stored else str(group[0])
            yield Shot(name, functools.partial(read, number), times_s)

    def _times(self, recordings: Iterable[Recording]) -> np.ndarray | None:
        stamps = [recording.times_s for recording in recordings if recording.times_s is not None]
        if "frame" not in self.layout.axes or not stamps:
            return None
        times_s = np.concatenate(stamps)[self.layout.origin("frame") :][: self.shape[0]]
        return times_s if len(times_s) == self.shape[0] else None

    def _stored_axes(self) -> tuple[Axis, ...]:
        """Return the axes within each file: those that files and folders do not supply."""
        axes, recording, files = list(self.layout.axes), self._first, self.listing.files
        fault = (
            f"{files[0]}: has shape {recording.shape}, which does not fit axes: [{', '.join(axes)}]"
        )
        supplied: tuple[Axis, ...] = ("shot", "frame") if len(files) > 1 else ("shot",)
        for axis in supplied:
            if len(axes) > len(recording.shape) and axis in axes:
                axes.remove(axis)
        if len(axes) != len(recording.shape):
            raise InputError(fault)
        # A camera's frames may be thermograms of successive shots.
        as_frames = tuple("frame" if axis == "shot" else axis for axis in axes)
        if recording.axes and len(axes) > 2 and as_frames != recording.axes:
            raise InputError(f"{fault}; its axes are [{', '.join(recording.axes)}]")
        return tuple(axes)

    def _open(self, file: Path) -> Recording:
        """Open a file, which must show the same images in the same unit as the first."""
        first, layout = self.listing.files[0], self.layout
        recording = (
            self._first if file == first else open_recording(file, layout.variable, layout.decimal)
        )
        if recording.empty_lines and self._stored[0] != "shot":
            raise InputError(
                f"{file}: line {recording.empty_lines[0]} is empty, and could be a spacer or a "
                f"{self._stored[0]} without values; delete it, or fill it with NaN"
            )
        if recording.unit != self.unit:
            raise InputError(f"{file}: is in {recording.unit}, but {first} is in {self.unit}")
        sizes = zip(self._stored, recording.shape, self._first.shape, strict=False)
        if len(recording.shape) != len(self._stored) or any(
            size != usual for axis, size, usual in sizes if axis in IMAGE
        ):
            raise InputError(
                f"{file}: has shape {recording.shape}, but {first} has {self._first.shape}"
            )
        return recording

    def _region(self, group: list[Path], recording: Recording) -> tuple[int, ...]:
        """Return the shape of a shot's region of interest, which must lie within the shot."""
        sizes = {"frame": len(group), **dict(zip(self._stored, recording.shape, strict=True))}
        shape = []
        for axis in self._presented:
            size = sizes.get(axis, 1)
            start, stop = self.layout.span(axis) or (0, size)
            if stop > size:
                raise InputError(
                    f"{self._name(group)}: has {size} {axis}s, too few for {axis}s: {[start, stop]}"
                )
            shape.append(stop - start)
        return tuple(shape)

    def _require_frames(self, group: list[Path], recording: Recording) -> None:
        frames = self._region(group, recording)[0]
        if frames != self.shape[0]:
            raise InputError(
                f"{self._name(group)}: has {frames} frames, but the first shot has "
                f"{self.shape[0]}; unless some are missing in between, set `frames` to fewer"
            )

    def _name(self, group: list[Path]) -> Path:
        return group[0].parent if self._framewise else group[0]

    def _shots_in(self, recording: Recording) -> int:
        return recording.shape[self._stored.index("shot")] if "shot" in self._stored else 1

    def _read(self, recording: Recording, shot: int | slice, start: int, stop: int) -> np.ndarray:
        first = self.layout.origin("frame")
        index: dict[Axis, int | slice] = {
            "shot": shot,
            "frame": slice(first + start, first + stop),
            "row": slice(*self.layout.rows or (None,)),
            "column": slice(*self.layout.columns or (None,)),
        }
        values = recording.read(tuple(index[axis] for axis in self._stored))
        # Touching a mapped file in its own order lets the system fetch it in long reads.
        np.moveaxis(values, np.argmin(values.strides), 0)[:1].max()
        wanted = ("shot", *self._presented) if isinstance(shot, slice) else self._presented
        axes = [axis for axis in self._stored if axis in wanted]
        absent = [axis for axis in wanted if axis not in axes]
        values = values.reshape(values.shape + (1,) * len(absent))
        values = values.transpose([(axes + absent).index(axis) for axis in wanted])
        # Single frames are gathered by the thousand, and a view would keep its file open.
        return values.copy() if stop - start == 1 else values

    def _read_files(self, group: list[Path], start: int, stop: int) -> np.ndarray:
        files = group[self.layout.origin("frame") :][start:stop]
        return np.concatenate([self._read(self._open(file), 0, 0, 1) for file in files])
