"""The faults of raw video, and a tally of those that were repaired or dropped."""

from collections import Counter, defaultdict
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
    """Counts each faulty frame, and each faulty pixel or position once however often it fails."""

    def __init__(self, image: tuple[int, ...]) -> None:
        self._frames: Counter[Fault] = Counter()
        self._pixels: dict[Fault, np.ndarray] = defaultdict(lambda: np.zeros(image, bool))

    def add_frames(self, fault: Fault, count: int | np.integer) -> None:
        """Count frames."""
        self._frames[fault] += int(count)

    def add_pixels(self, fault: Fault, index: Any) -> None:
        """Mark the pixels at an index into the image."""
        self._pixels[fault][index] = True

    def add_positions(self, fault: Fault, flags: np.ndarray) -> None:
        """Mark positions across the stripes."""
        self.add_pixels(fault, (0, flags))

    def counts(self) -> dict[Fault, int]:
        """Return the count of every kind, in a fixed order."""
        pixels = {fault: np.count_nonzero(marks) for fault, marks in self._pixels.items()}
        return {fault: int(pixels.get(fault, self._frames[fault])) for fault in Fault}
