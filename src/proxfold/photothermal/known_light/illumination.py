"""The nominal light of each shot on the camera's pixels, and how a scan is drawn there."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from scipy import special

from proxfold.base.errors import InputError

Profile = Literal["flat", "gaussian"]
_SIGMAS_PER_WIDTH = 1 / np.sqrt(8 * np.log(2))
# Beyond this many widths from its centre, a Gaussian line is below 2e-5 of its peak.
_REACH = {"flat": 0.5, "gaussian": 2.0}


@dataclass(frozen=True, eq=False)
class Illumination:
    """Where each shot's light was meant to fall, in any unit.

    Attributes:
        values: (shots, rows, columns), with one row for light that is the same in all.
        lines: Of the same shape, for an array of lines: which of them lights each pixel.
    """

    values: np.ndarray
    lines: np.ndarray | None = None

    @classmethod
    def of_lines(
        cls,
        centres: np.ndarray,
        powers: np.ndarray,
        width: float,
        profile: Profile,
        columns: int,
    ) -> Self:
        """Draw lines whose centres and powers have the shape (shots, lines). Lengths are pixels."""
        shots, lines = np.nonzero(powers)
        pixels, shares = _across(centres[shots, lines], width, profile)
        shares *= powers[shots, lines, None]
        # Two more columns take what falls beside the image.
        index = shots[:, None], np.clip(pixels, -1, columns) + 1
        values = np.zeros((len(centres), columns + 2), np.float32)
        np.add.at(values, index, shares)
        if centres.shape[1] == 1:
            return cls(values[:, None, 1:-1])
        nearest = np.empty((len(centres), 1, columns), np.int16)
        for shot, places in zip(nearest, centres, strict=True):
            order = np.argsort(places)
            borders = (places[order[1:]] + places[order[:-1]]) / 2
            shot[:] = order[np.searchsorted(borders, np.arange(columns) + 0.5)]
        return cls(values[:, None, 1:-1], nearest)

    @classmethod
    def of_spots(
        cls,
        centres: np.ndarray,
        powers: np.ndarray,
        width: float,
        profile: Profile,
        shape: tuple[int, int],
    ) -> Self:
        """Draw round spots, with centres of the shape (shots, spots, row and column) in pixels."""
        values = np.zeros((len(centres), *shape), np.float32)
        reach = _REACH[profile] * width + 1
        for shot, spot in np.argwhere(powers):
            centre = centres[shot, spot]
            low, high = (np.clip(centre + side, 0, shape).astype(int) for side in (-reach, reach))
            rows, columns = np.ogrid[low[0] : high[0], low[1] : high[1]]
            radii = np.hypot(rows + 0.5 - centre[0], columns + 0.5 - centre[1])
            if profile == "flat":
                shares = np.clip(width / 2 + 0.5 - radii, 0, 1)
            else:
                shares = np.exp(-0.5 * (radii / (_SIGMAS_PER_WIDTH * width)) ** 2)
            values[shot, rows, columns] += powers[shot, spot] * shares
        return cls(values)

    def __getitem__(self, index: tuple[slice | np.ndarray, ...]) -> Self:
        return type(self)(self.values[index], None if self.lines is None else self.lines[index])

    def normalised(self, filmed: tuple[slice, slice] = np.s_[:, :]) -> Self:
        """Return the light in single precision, with 1 for the brightest of the filmed pixels."""
        brightest = self.values[:, *filmed].max()
        if not brightest > 0:
            raise InputError("none of the light falls on the region of interest")
        return type(self)(np.divide(self.values, brightest, dtype=np.float32), self.lines)

    def binned(self, by: int) -> Self:
        """Return the light on pixels that join ``by`` × ``by`` of these. One row stays one."""
        if by == 1:
            return self
        _, rows, columns = self.values.shape
        padded = np.pad(self.values, [(0, 0), (0, -rows % by), (0, -columns % by)], "edge")
        means = np.mean([padded[:, i::by, j::by] for i, j in np.ndindex(min(by, rows), by)], 0)
        return type(self)(means, None if self.lines is None else self.lines[:, ::by, ::by])

    @cached_property
    def feature(self) -> float:
        """The width of a typical line, spot or run of lit cells, in pixels along a row."""
        sample = self.values[:: max(len(self.values) // 16, 1), :: 1 + self.values.shape[1] // 32]
        rises = np.abs(np.diff(sample, prepend=0, append=0)).sum(dtype=float) / 2
        return float(sample.sum(dtype=float) / rises) if rises else 1.0


def _across(centres: np.ndarray, width: float, profile: Profile) -> tuple[np.ndarray, np.ndarray]:
    """Return the pixels near each line, and its mean over each: both (lines, pixels)."""
    reach = _REACH[profile] * width
    borders = np.floor(centres - reach).astype(int)[:, None] + np.arange(int(2 * reach) + 3)
    distances, sigma = borders - centres[:, None], _SIGMAS_PER_WIDTH * width
    if profile == "flat":
        integral = np.clip(distances, -reach, reach)
    else:
        integral = special.ndtr(distances / sigma) * sigma * np.sqrt(2 * np.pi)
    return borders[:, :-1], np.diff(integral)
