"""Says which pixels, frames and shots were repaired or dropped, and what that leaves unknown."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from proxfold.inspection.evidence import Repair
from proxfold.inspection.setup import Setup
from proxfold.inspection.surface import Reason
from proxfold.recordings.faults import Fault, Tally
from proxfold.recordings.gaps import runs

_MOST_PLACES = 1000


def repairs_of(tally: Tally, setup: Setup) -> list[Repair]:
    """Return all that the reducer has counted."""
    return [
        Repair(fault.value[0], count, fault.value[1], _first(_places(tally, fault, setup)))
        for fault, count in tally.counts().items()
    ]


def dropped_shots(why: str, names: list[str]) -> Repair:
    """Return the line for shots that were left out."""
    return Repair(f"shots with {why}", len(names), "dropped", _first(map(short_name, names)))


def lost_frames(names: list[str], ticks: np.ndarray, setup: Setup) -> Repair:
    """Return the line for frames that the camera never stored, from each frame's tick."""
    missing, first = np.diff(ticks) - 1, setup.origin("frame")
    places = (f"{short_name(names[s])}, after frame {first + n}" for s, n in np.argwhere(missing))
    return Repair("lost frames", int(missing.sum()), "left as gaps in time", _first(places))


def short_name(shot: str) -> str:
    """Return a shot's name without the folders of this machine."""
    return Path(shot).name


def stretches(flags: np.ndarray, setup: Setup) -> Iterator[str]:
    """Name each run of flagged positions."""
    for first, stop in (runs(flags) + setup.origin(setup.across)).tolist():
        yield _span(setup.across, first, stop)


def faulty_pixels(tally: Tally) -> np.ndarray:
    """Flag each pixel that is masked, or that failed at any time."""
    return np.logical_or.reduce([f for fault, f in tally.pixels.items() if fault != Fault.FILLED])


def unmeasured(tally: Tally, marks: np.ndarray) -> dict[Reason, np.ndarray]:
    """Flag the masks, and the positions under marks or without a usable pixel."""
    return {
        Reason.MASKED: tally.pixels[Fault.MASKED],
        Reason.UNREAD: (marks | faulty_pixels(tally).all(axis=0) & tally.pixels[Fault.FILLED][0])[
            None
        ],
    }


def _places(tally: Tally, fault: Fault, setup: Setup) -> Iterator[str]:
    if fault is Fault.MASKED:
        for mask in setup.masks:
            spans = ((axis, mask.span(axis)) for axis in ("row", "column"))
            yield ", ".join(_span(axis, *span) for axis, span in spans if span)
    elif fault is Fault.FILLED:
        yield from stretches(tally.pixels[fault][0], setup)
    elif fault in tally.pixels:
        flags = tally.pixels[fault] if setup.stripes == "vertical" else tally.pixels[fault].T
        for row, column in np.add(
            np.argwhere(flags), (setup.origin("row"), setup.origin("column"))
        ):
            yield f"row {row}, column {column}"
    elif setup.is_video:
        for shot, frame in tally.frames[fault]:
            yield f"{short_name(shot)}, frame {frame + setup.origin('frame')}"
    else:
        yield from (f"shot {number}" for _, number in tally.frames[fault])


def _span(axis: str, first: int, stop: int) -> str:
    return f"{axis} {first}" if stop == first + 1 else f"{axis}s {first} to {stop - 1}"


def _first(places: Iterable[str]) -> tuple[str, ...]:
    return tuple(itertools.islice(places, _MOST_PLACES))
