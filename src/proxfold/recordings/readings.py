"""Tells readings from the values that cameras write where they have none."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from proxfold.recordings.faults import Fault

_ABSOLUTE_ZERO_C = -273.15
_HUGE = 1e30  # Some exports write the largest float in place of NaN.
_FULL_SCALES = (2**12 - 1, 2**14 - 1, 2**15 - 1, 2**16 - 1)
_PLATEAU_PIXELS = 8


def is_number(values: np.ndarray) -> np.ndarray:
    """Tell where a value is finite and no stand-in for NaN."""
    if values.dtype.kind != "f":
        return np.ones(values.shape, bool)
    return np.abs(values) < np.float32(_HUGE)


@dataclass(frozen=True)
class Scale:
    """The values that a camera can mean.

    Attributes:
        zero_is_missing: True for counts and kelvin; in °C, or in a rise, 0 is a reading.
        ceiling: The value at which it clips.
    """

    zero_is_missing: bool
    ceiling: float = np.inf

    @classmethod
    def of(cls, sample: np.ndarray) -> Self:
        """Judge by some of the pixels whether the scene is far above zero."""
        readings = np.count_nonzero(is_number(sample) & (sample != 0))
        return cls(bool(np.count_nonzero(sample > 200) > 0.9 * readings))

    def faults(self, values: np.ndarray) -> dict[Fault, np.ndarray]:
        """Tell where values are no readings, by the reason."""
        number = is_number(values)
        missing = values == 0 if self.zero_is_missing else np.zeros(values.shape, bool)
        if values.dtype.kind == "f":  # Text rounds it to −273.1 or −273.2.
            missing |= np.abs(values - _ABSOLUTE_ZERO_C) < 0.06
        return {
            Fault.NAN: ~number,
            Fault.NO_READING: missing,
            Fault.SATURATED: number & (values >= self.ceiling),
        }

    def unread(self, values: np.ndarray) -> np.ndarray:
        """Tell where values are no readings."""
        if values.dtype.kind != "f" and self.ceiling == np.inf:  # The usual case, kept quick.
            return values == 0 if self.zero_is_missing else np.zeros(values.shape, bool)
        nan, missing, saturated = self.faults(values).values()
        return nan | missing | saturated


def full_scale(top: float) -> float:
    """Return a shot's largest value if it is a converter's last count, and else infinity."""
    return top if top in _FULL_SCALES else np.inf


def plateau(peaks: np.ndarray) -> float:
    """Return the value at which pixels' peaks pile up, as noise alone would not let them."""
    top = peaks.max()
    clipped = np.count_nonzero(peaks == top)
    if top <= 0 or not _PLATEAU_PIXELS <= clipped < peaks.size:
        return np.inf
    below = peaks[peaks < top]
    return float(top) if clipped > 4 * np.count_nonzero(below == below.max()) else np.inf
