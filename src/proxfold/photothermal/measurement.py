"""Thermograms in the form that every method takes: cosine modes, and the gain of each."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from proxfold.base.errors import InputError
from proxfold.photothermal.physics.band import passband, signal_norm
from proxfold.photothermal.physics.heat import mode_gains
from proxfold.photothermal.physics.plate import Plate

MIN_COLUMNS = 16
MAX_COLUMNS = 16_384
MAX_SHOTS = 10_000
# Modes with a smaller gain hold noise alone, for any camera.
_SILENT_GAIN = 1e-5
# Values transformed at once: enough for vector instructions, and few enough for the cache.
_PART_SIZE = 2**17


@dataclass(frozen=True, eq=False)
class Measurement:
    """The diagonal problem modes = gains × DCT(signal) + white noise (the paper's equation 4).

    Attributes:
        plate: What was filmed.
        times_s: Of the frames that went in, from the start of the pulse.
        modes: Orthonormal DCT-II along the columns, with shape (shots, columns).
        gains: Shape (columns,), the largest being 1.
    """

    plate: Plate
    times_s: tuple[float, ...]
    modes: np.ndarray
    gains: np.ndarray

    @classmethod
    def of_thermograms(cls, thermograms: ArrayLike, plate: Plate, time_s: float) -> Self:
        """Take one rise in temperature for each shot, (shots, columns), in any unit."""
        thermograms = np.asarray(thermograms)
        if thermograms.ndim != 2:
            raise InputError(
                f"thermograms need the shape (shots, columns), got {thermograms.shape}"
            )
        return cls.of_video(thermograms[:, None], plate, [time_s])

    @classmethod
    def of_video(cls, video: ArrayLike, plate: Plate, times_s: ArrayLike) -> Self:
        """Take all frames, (shots, frames, columns), through the matched filter over time.

        For white noise Σₜ h(k, t) y(k, t) / ‖h(k, ·)‖ loses nothing, and has the gain ‖h(k, ·)‖.
        """
        video, times = np.asarray(video), np.asarray(times_s, float)
        _check(video, times)
        responses = mode_gains(plate, video.shape[-1], times)
        if responses[:, 0].max() < 1e-4 * plate.pulse_s / plate.thickness_mm:
            raise InputError(
                f"no heat reaches the filmed face by {times.max():g} s after the pulse starts; "
                "check the times, thickness_mm and diffusivity_mm2_s"
            )
        # The floor keeps the weights of silent modes at unit norm, and so their noise white.
        responses = np.maximum(responses / responses.max(), 1e-100)
        gains = np.linalg.norm(responses, axis=0)
        weights = responses / gains
        parts = np.array_split(video, min(video.size // _PART_SIZE + 1, len(video)))
        modes = np.vstack([(fft.dct(part, norm="ortho") * weights).sum(axis=1) for part in parts])
        return cls(plate, tuple(times.tolist()), modes, gains / gains.max())

    @property
    def positions_mm(self) -> np.ndarray:
        """The centre of each pixel."""
        return (np.arange(len(self.gains)) + 0.5) * self.plate.pixel_mm

    @property
    def width(self) -> float:
        """In thicknesses; for a laminate, in those of the isotropic plate that blurs alike."""
        return len(self.gains) * self.plate.pixel_mm / self.plate.spread_mm

    @cached_property
    def noise(self) -> float:
        """The noise's standard deviation, from the modes just outside the band."""
        columns = len(self.gains)
        first = min(int(np.count_nonzero(self.gains > _SILENT_GAIN)), 3 * columns // 4)
        floor = 1e-7 * float(np.abs(self.modes).max())
        return float(max(np.sqrt(np.mean(self.modes[:, first : 3 * first] ** 2)), floor))

    @cached_property
    def band(self) -> int:
        """Q, the number of modes that carry any signal."""
        return passband(self.gains, self.noise, np.linalg.norm(self.modes, axis=0).max())

    def pooled(self, most: int) -> Self:
        """Return at most this many shots, as sums of neighbours whose noise keeps its size."""
        if len(self.modes) <= most:
            return self
        size = -(-len(self.modes) // most)
        starts = np.arange(0, len(self.modes), size)
        return replace(self, modes=np.add.reduceat(self.modes, starts) / size**0.5)

    def scale_to(self, norm: float) -> float:
        """Return the factor that gives the data this norm, for a method made at unit amplitude."""
        return norm / signal_norm(self.modes[:, : self.band], self.noise)


def _check(video: np.ndarray, times: np.ndarray) -> None:
    if video.ndim != 3 or times.shape != video.shape[1:2] or not video.size:
        raise InputError(
            f"expected (shots, frames, columns) with {times.size} frames, got {video.shape}"
        )
    shots, _, columns = video.shape
    if not MIN_COLUMNS <= columns <= MAX_COLUMNS:
        raise InputError(f"{columns} columns; the limits are {MIN_COLUMNS} to {MAX_COLUMNS}")
    if shots > MAX_SHOTS:
        raise InputError(f"{shots} shots; the limit is {MAX_SHOTS}")
    if video.dtype.kind not in "fiu":
        raise InputError(f"temperatures must be real numbers, not {video.dtype}")
    if not (finite := np.isfinite(video)).all():
        shot, _, column = np.unravel_index(finite.argmin(), finite.shape)
        raise InputError(
            f"{finite.size - np.count_nonzero(finite)} values are NaN or infinite, the first in "
            f"shot {shot}, column {column}"
        )
    if video.max() <= 0 or video.max() == video.min():
        raise InputError("the thermograms show no rise in temperature")
