"""The faults of raw video, and a tally of those that were repaired or dropped."""

from collections import Counter
from enum import Enum
from typing import Any

import numpy as np


class Fault(Enum):
    """Each kind of fault, with what is counted and what is done about it."""

    MASKED = ("masked pixels", "left out")
    DEAD = ("dead pixels", "left out")
    ERRATIC = ("flickering pixels", "left out of the shots in which they flicker")
    NAN = ("pixels that read NaN", "left out of those frames")
    NO_READING = ("pixels that read −273.15 or 0", "left out of those frames")
    SATURATED = ("saturated pixels", "left out of those frames")
    FILLED = ("positions without a usable pixel", "interpolated from their neighbours")
    BLANK = ("blank frames", "dropped")
    FROZEN = ("frozen frames", "dropped")
    PATCHY = ("frames with a saturated or unread stretch", "dropped")


class Tally:
    """Counts each faulty frame, and each faulty pixel once however often it fails."""

    def __init__(self) -> None:
        self._frames: Counter[Fault] = Counter()
        self._places: dict[Fault, np.ndarray] = {}

    def add_frames(self, fault: Fault, count: int | np.integer) -> None:
        """Count frames."""
        self._frames[fault] += int(count)

    def add_places(self, fault: Fault, shape: tuple[int, ...], index: Any) -> None:
        """Mark pixels of an image, or positions on a line, of this shape."""
        if fault not in self._places:
            self._places[fault] = np.zeros(shape, bool)
        self._places[fault][index] = True

    def counts(self) -> dict[Fault, int]:
        """Return the count of every kind, in a fixed order."""
        places = {fault: np.count_nonzero(marks) for fault, marks in self._places.items()}
        return {fault: int(places.get(fault, self._frames[fault])) for fault in Fault}
