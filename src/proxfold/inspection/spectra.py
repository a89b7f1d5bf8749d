"""Each shot's absorbed heat in two dimensions, and what the heat model leaves unexplained."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from proxfold.inspection.cells import Cells
from proxfold.inspection.checks.course import detrended
from proxfold.inspection.checks.residuals import Residuals
from proxfold.inspection.filtering import TimeCourses
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.physics.plate import Plate


@dataclass(frozen=True, eq=False)
class Spectra:
    """The diagonal problem modes = gains × DCT(heat) + white noise, on a grid of cells.

    Attributes:
        modes: (shots, down, across).
        gains: (down, across), the largest being 1.
        noise: Standard deviation in one mode of one shot.
    """

    cells: Cells
    modes: np.ndarray
    gains: np.ndarray
    noise: float

    @classmethod
    def of(cls, measurement: Measurement) -> Self:
        """Take a measurement of one line."""
        cells = Cells(measurement.plate, (1, len(measurement.gains)))
        low = np.s_[..., None, : cells.shape[1]]
        return cls(cells, measurement.modes[low], measurement.gains[low], measurement.noise)


class SpectraFilter:
    """Takes the shots one by one, so that memory does not grow with their frames.

    Args:
        plate: Its course in time is fitted to each mode.
        pixels: The rows and positions of a frame.
        times_s: Of the frames, from the start of the pulse.

    Attributes:
        residuals: Of the shots so far; None for single thermograms, which leave none.
    """

    def __init__(self, plate: Plate, pixels: tuple[int, ...], times_s: np.ndarray) -> None:
        self.cells = Cells(plate, pixels)
        self._courses = TimeCourses(self.cells.responses(plate, times_s))
        self._modes: list[np.ndarray] = []
        self.residuals = Residuals(self.cells, times_s) if len(times_s) > 1 else None

    def add(self, rise: np.ndarray, kept: np.ndarray) -> None:
        """Take a shot, (frames, rows, positions)."""
        modes = self.cells.modes_of(rise).reshape(len(rise), -1)
        shapes, factors = self._courses.shapes(kept)
        amplitudes = np.einsum("tk,tk->k", modes, shapes)
        self._modes.append((amplitudes * factors).reshape(self.cells.shape))
        if self.residuals:
            residual = detrended(modes, kept) - amplitudes * shapes
            self.residuals.add(residual, amplitudes * factors * self._courses.heating, kept)

    def spectra(self, noise: float) -> Spectra:
        """Return the shots so far, for this noise in one pixel of one frame."""
        gains = self._courses.gains.reshape(self.cells.shape)
        return Spectra(self.cells, np.stack(self._modes), gains, noise)
