"""Thermograms in two dimensions, as their lowest cosine modes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import fft, interpolate

from proxfold.core.cosine import cosine_basis
from proxfold.photothermal.known_light.errors import heat_level
from proxfold.photothermal.physics.heat import wave_gains
from proxfold.photothermal.physics.plate import Plate

Sides = tuple[bool, bool]
CLOSED: tuple[Sides, Sides] = ((False, False), (False, False))
# The finest mode in use has this many radians to the heat's spread, or this gain. Finer ones
# would show how the light differs from its description, and not the plate.
_FINEST, _LEAST_GAIN = 11, 2e-5
# In lengths of the heat's spread: how far beyond a cut sources count, and how closely they lie.
_REACH, _SPACING = 5, 0.15


@dataclass(frozen=True, eq=False)
class AreaMeasurement:
    """modes = gains × DCT(heat) + white noise, for the lowest modes along both axes.

    Attributes:
        plate: What was filmed.
        shape: Rows and columns of the image.
        times_s: Of the frames that went in, from the start of the pulse.
        weights: Of the matched filter over time, (frames, down, across), with unit norm.
        modes: (shots, down, across).
        noise: The standard deviation in one mode.
        cuts: Whether heat crosses the top and the bottom edge, and the left and the right one.
    """

    plate: Plate
    shape: tuple[int, int]
    times_s: np.ndarray
    weights: np.ndarray
    modes: np.ndarray
    noise: float
    cuts: tuple[Sides, Sides] = CLOSED

    def in_band(self) -> Self:
        """Return the measurement without the modes in which any likely heat is below the noise."""
        passed = self.gains * heat_level(self.modes, self.gains) > self.noise
        down, across = (max(int(passed.sum(axis).max()), 3) for axis in (0, 1))
        kept = np.s_[:, :down, :across]
        return replace(self, weights=self.weights[kept], modes=self.modes[kept])

    @cached_property
    def gains(self) -> np.ndarray:
        """(down, across), the largest being 1."""
        return np.maximum(self._gains / self._gains[0, 0], 1e-12)

    @cached_property
    def crossing(self) -> list[np.ndarray]:
        """For each axis, the modes that heat beyond its first edge leaves in the image.

        The shape is (modes along the edge, modes across it, sources). The heat has unit variance.
        """
        plate, crossings = self.plate, []
        length = plate.spread_mm / plate.pixel_mm
        beyond, spacing = int(_REACH * length) + 1, max(int(_SPACING * length), 1)
        for axis in (0, 1):
            pixels, weights = self.shape[axis], np.moveaxis(self.weights, 1 + axis, 2)
            wide, (_, along, across) = pixels + beyond, weights.shape
            cosines = cosine_basis(min(2 * across * wide // pixels, wide), wide)
            sources = cosines[:, beyond - 1 :: -spacing].T * spacing**0.5
            seen = fft.dct(cosines[:, beyond:], norm="ortho")[:, :across]
            sizes = (self.shape[1 - axis], wide)
            gains = area_gains(plate, sizes, (along, len(cosines)), self.times_s)
            filtered = gains.transpose(1, 2, 0) @ weights.swapaxes(0, 1) * seen
            crossings.append((sources @ filtered).mT / self._gains[0, 0])
        return crossings

    @cached_property
    def _gains(self) -> np.ndarray:
        gains = area_gains(self.plate, self.shape, self.modes.shape[1:], self.times_s)
        return (self.weights * gains).sum(axis=0)


def area_gains(
    plate: Plate, shape: tuple[int, ...], modes: tuple[int, ...], times_s: np.ndarray
) -> np.ndarray:
    """Return h(k, t) for the lowest modes of an image, (frames, down, across)."""
    down, across = np.ix_(*(np.arange(q) / n for q, n in zip(modes, shape, strict=True)))
    # The gains vary evenly over this scale, so that a short table holds them.
    places = np.arcsinh(np.pi * np.hypot(down, across) * plate.spread_mm / plate.pixel_mm)
    table = np.linspace(0, places.max() + 1e-3, 160)
    gains = wave_gains(plate, np.sinh(table) / plate.spread_mm, times_s)
    return np.maximum(interpolate.CubicSpline(table, gains, axis=1)(places), 0)


def area_band(plate: Plate, shape: tuple[int, ...], times_s: np.ndarray) -> tuple[int, int]:
    """Return how many modes along each axis can carry a signal, for any camera."""
    numbers = np.linspace(0, _FINEST, 41) / plate.spread_mm
    gains = np.linalg.norm(wave_gains(plate, numbers, times_s), axis=0)
    finest = numbers[gains > _LEAST_GAIN * gains[0]].max()
    down, across = (min(int(finest * n * plate.pixel_mm / np.pi) + 1, n) for n in shape)
    return down, across
