"""The faults of raw video, and a tally of those that were repaired or dropped."""

from collections import defaultdict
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
    """Counts each faulty frame, and each faulty pixel or position once however often it fails.

    Attributes:
        shot: The name of the shot that is being reduced.
        frames: The faulty ones by kind, as their shot's name and their number in it.
        pixels: Flags on the image, by kind.
    """

    def __init__(self, image: tuple[int, ...]) -> None:
        self.shot = ""
        self.frames: dict[Fault, list[tuple[str, int]]] = defaultdict(list)
        self.pixels: dict[Fault, np.ndarray] = defaultdict(lambda: np.zeros(image, bool))

    def add_frames(self, fault: Fault, flags: np.ndarray, first: int = 0) -> None:
        """Note the flagged frames of the present shot, where the flags start at ``first``."""
        self.frames[fault] += [(self.shot, first + int(n)) for n in np.flatnonzero(flags)]

    def add_pixels(self, fault: Fault, index: Any) -> None:
        """Mark the pixels at an index into the image."""
        self.pixels[fault][index] = True

    def add_positions(self, fault: Fault, flags: np.ndarray) -> None:
        """Mark positions across the stripes."""
        self.add_pixels(fault, (0, flags))

    def counts(self) -> dict[Fault, int]:
        """Return the count of every kind, in a fixed order."""
        pixels = {fault: np.count_nonzero(marks) for fault, marks in self.pixels.items()}
        return {fault: int(pixels.get(fault, len(self.frames[fault]))) for fault in Fault}
