"""What a file or a folder holds, and what about it is faulty or open."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.faults import Fault
from proxfold.recordings.folders import Listing, list_input
from proxfold.recordings.layout import Layout
from proxfold.recordings.opening import open_recording
from proxfold.recordings.readings import Scale
from proxfold.recordings.recording import IMAGE, VIDEO, Axis, Recording
from proxfold.recordings.reduction import CHUNK_PIXELS, Reducer
from proxfold.recordings.shots import Shot, Shots
from proxfold.recordings.timing import agreed_rate_hz, stamped_rate_hz, timing_problems

# The most that is sampled, so that the answer comes within a second: pixels that lie in the file as
# they are, pixels that must be decoded, and files of text.
_RAW_PIXELS, _DECODED_PIXELS, _FILES = CHUNK_PIXELS, 10_000_000, 2
_TABLE_COLUMNS = 16


@dataclass(frozen=True)
class Summary:
    """One recording, as ``proxfold inspect`` shows it.

    Attributes:
        shape: Of the first file.
        axes: Of the whole input, as a set-up file would give them.
        sampled_frames: How many frames, from the start of the first shot, lie behind ``min``,
            ``max``, ``mean`` and the count of faults.
        frame_rate_hz: None unless the file gives one rate.
    """

    format: str
    variable: str | None
    decimal: str | None
    files: int
    shape: tuple[int, ...]
    axes: tuple[Axis, ...]
    shots: int
    frames: int
    height: int
    width: int
    unit: str | None
    min: float | None
    max: float | None
    mean: float | None
    sampled_frames: int
    frame_rate_hz: float | None
    header_rate_hz: float | None
    stamped_rate_hz: float | None
    problems: list[str]


def summarise(
    path: Path,
    variable: str | None = None,
    axes: tuple[str, ...] | None = None,
    decimal: str | None = None,
) -> Summary:
    """Describe a file or a folder.

    Args:
        path: Any input of ``reconstruct``.
        variable: The array to read, in a file of several.
        axes: Their order; otherwise the format's, or the usual one with a remark.
        decimal: The decimal mark of text, point or comma.
    """
    listing = list_input([path])
    reading = Layout.parse({"axes": IMAGE, "variable": variable, "decimal": decimal}, "inspect")
    first = open_recording(listing.files[0], variable, reading.decimal)
    problems = []
    if axes is None:
        axes, doubt = _usual_axes(first, listing)
        problems += [f"{doubt} Set axes if they are not [{', '.join(axes)}]."] if doubt else []
    layout = Layout.parse(reading.model_dump() | {"axes": axes}, "--axes")
    shots = Shots(listing, layout)
    frames, height, width = shots.shape
    limit = _DECODED_PIXELS if first.decoded else _RAW_PIXELS
    count = min(frames, max(limit // (height * width), 1))
    if first.format in ("CSV", "IRBIS text", "FLIR JPEG"):
        count = min(count, _FILES)
    sample = shots[0].read(0, count)
    low, high, mean = _range(sample)
    rate = agreed_rate_hz(first)
    if width < _TABLE_COLUMNS:
        problems.append(f"With {width} columns this looks like a table, not like camera frames.")
    if frames > 1 and not (first.frame_rate_hz or stamped_rate_hz(first)):
        problems.append("The frame rate is not stored. Set frame_rate_hz.")
    return Summary(
        format=first.format,
        variable=first.variable,
        decimal=layout.decimal,
        files=len(listing.files),
        shape=first.shape,
        axes=layout.axes,
        shots=len(shots),
        frames=frames,
        height=height,
        width=width,
        unit=first.unit,
        min=low,
        max=high,
        mean=mean,
        sampled_frames=count,
        frame_rate_hz=rate,
        header_rate_hz=first.frame_rate_hz,
        stamped_rate_hz=stamped_rate_hz(first),
        problems=[
            *problems,
            *timing_problems(first),
            *shots.remarks(None),
            *_faults(sample, layout),
        ],
    )


def _usual_axes(first: Recording, listing: Listing) -> tuple[tuple[Axis, ...], str | None]:
    """Return the likeliest axes, and why they are in doubt."""
    rank, matlab = len(first.shape), first.format.startswith("MATLAB")
    usual: dict[int, tuple[Axis, ...]] = {
        1: ("column",),
        2: IMAGE,
        3: (*IMAGE, "frame") if matlab else VIDEO,
        4: (*IMAGE, "frame", "shot") if matlab else ("shot", *VIDEO),
    }
    if rank not in usual:
        raise InputError(f"{listing.files[0]}: has {rank} axes, and a recording has at most 4")
    axes = first.axes or usual[rank]
    doubt = None if first.axes else f"The file does not say what its axes {first.shape} mean."
    if len(listing.files) > 1 and "frame" not in axes:
        if len(listing.groups) > 1:
            return ("shot", "frame", *axes), doubt
        return ("shot", *axes), "The files could be shots, or the frames of one shot."
    return (("shot", *axes) if len(listing.files) > 1 and "shot" not in axes else axes), doubt


def _range(sample: np.ndarray) -> tuple[float | None, float | None, float | None]:
    """Return the least, the greatest and the mean of the finite values."""
    if not math.isfinite(total := sample.sum(dtype=np.float64)):
        sample = sample[np.isfinite(sample)]
        total = sample.sum(dtype=np.float64)
    if not sample.size:
        return None, None, None
    return float(sample.min()), float(sample.max()), float(total / sample.size)


def _faults(sample: np.ndarray, layout: Layout) -> list[str]:
    if len(sample) == 1:
        counts = {fault: int(n.sum()) for fault, n in Scale.of(sample).faults(sample).items()}
    else:
        reducer = Reducer(layout, sample.shape[1:], bands=8, widest_gap=sample.shape[2])
        try:
            reducer.video(
                Shot("The first shot", lambda start, stop: sample[start:stop]), len(sample)
            )
        except InputError as error:
            return [f"{error}."]
        counts = reducer.tally.counts()
    counts.pop(Fault.FILLED, None)
    return [f"Found {fault.value[0]}: {count:,}." for fault, count in counts.items() if count]
