"""One channel's measurements, as every method of recovery takes them."""

import dataclasses
from functools import cached_property
from typing import Self

import numpy as np

from proxfold.compressive.baselines.linear import natural_estimator, unit_error
from proxfold.compressive.methods import Start
from proxfold.compressive.noise import noise_ratio
from proxfold.compressive.sensing.blocks import join, split
from proxfold.compressive.sensing.sensor import SPARE, Sensor

_HELD = 256
"""This many held-out values give a method's error to about 0.4 dB. Large scans can spare more."""
_ORDINARY_SHARE = 0.1


@dataclasses.dataclass(frozen=True, eq=False)
class Scan:
    """y = Ax + n, which is also the operator A on a whole number of blocks.

    Attributes:
        sensor: Measures each block.
        values: y, of shape (blocks, M).
        grid: The rows and columns of blocks.
        noise: The level of n is this, times the sensor's gains.
        ratio: The noise's variance over the strength of the spectrum that fits the image.
        noise_is_stated: The user gave it, so no estimate replaces it.
        signed: The pixels may be negative, as in a difference of two channels.
        white: No pixel is brighter, if that is known.
        held: The last so many rows are held out: methods must not use them.
    """

    sensor: Sensor
    values: np.ndarray
    grid: tuple[int, int]
    noise: float = 0.0
    ratio: float = 0.0
    noise_is_stated: bool = True
    signed: bool = False
    white: float | None = None
    held: int = 0

    def with_noise(self, noise: float) -> Self:
        """Return the same measurements, taken to have this noise."""
        ratio = noise_ratio(self.sensor, self.values, noise)
        return dataclasses.replace(self, noise=noise, ratio=ratio)

    def holding_out(self) -> Self:
        """Return the scan with a few of each block's values held out."""
        wanted = max(-(-_HELD // len(self.values)), self.sensor.rows // 64)
        return dataclasses.replace(self, held=min(self.sensor.rows // SPARE, wanted))

    def window(self, side: int) -> Self:
        """Return blocks that cover a square of this side, at a place of typical contrast."""
        size = np.minimum(self.grid, -(-side // np.array(self.sensor.block)))
        if tuple(size) == self.grid:
            return self
        flat = self.sensor.flat / (np.linalg.norm(self.sensor.flat) + 1e-30)
        energies = np.square(self.values - np.outer(self.values @ flat, flat)).sum(axis=1)
        order = np.argsort(energies)
        typical = order[np.searchsorted(totals := np.cumsum(energies[order]), totals[-1] / 2)]
        top, left = np.clip(np.divmod(typical, self.grid[1]) - size // 2, 0, self.grid - size)
        values = self.values.reshape(*self.grid, -1)[top : top + size[0], left : left + size[1]]
        grid = (int(size[0]), int(size[1]))
        return dataclasses.replace(self, values=values.reshape(-1, self.sensor.rows), grid=grid)

    def forward(self, image: np.ndarray) -> np.ndarray:
        """Map an image to (blocks, M)."""
        return self.sensor.forward(split(image, self.sensor.block))

    def adjoint(self, values: np.ndarray) -> np.ndarray:
        """Map (blocks, M) to an image."""
        return self.joined(self.sensor.adjoint(values))

    def joined(self, blocks: np.ndarray) -> np.ndarray:
        """Return the image that these flattened blocks make."""
        return join(blocks, self.grid, self.sensor.block)

    def project(self, image: np.ndarray) -> np.ndarray:
        """Return the nearest image with Ax = y."""
        return image + self.adjoint(self.values - self.forward(image))

    @property
    def is_complete(self) -> bool:
        """Whether Aᵀy is the image itself."""
        return self.sensor.rate == 1 and not self.noise

    @property
    def used(self) -> int:
        """The number of rows that are not held out."""
        return self.sensor.rows - self.held

    @cached_property
    def typical_noise(self) -> float:
        """The noise of a typical row."""
        return self.noise * float(np.median(self.sensor.noise_gains))

    @property
    def useful_rate(self) -> float:
        """The rate, with each measurement counted by the share of it that is not noise."""
        if not self.ratio:
            return self.sensor.rate
        noisy = natural_estimator(self.sensor, self.ratio).whitened_noise(self.sensor.noise_gains)
        return self.sensor.rate * float(1 - self.ratio * noisy.mean())

    def trust(self, error: float) -> np.ndarray:
        """Return each row's share in correcting an estimate that has white errors of this level."""
        shares = error**2 / (error**2 + np.square(self.noise * self.sensor.noise_gains))
        return np.where(np.arange(len(shares)) < self.used, shares, 0).astype(np.float32)

    @property
    def linear(self) -> np.ndarray:
        """The best linear estimate for the spectrum of photographs."""
        return self._linear[0]

    def first_image(self, start: Start) -> np.ndarray:
        """Return the image from which an iteration starts."""
        return self.linear if start == "linear" else self.adjoint(self.values)

    @cached_property
    def linear_error(self) -> float:
        """The root mean square error to expect of the linear estimate; never quite zero."""
        expected = unit_error(self.sensor, self.ratio)[0] * self._linear[1] ** 0.5
        return max(expected, 1e-6 * float(np.abs(self.linear).max()), 1e-12)

    @property
    def wide_share(self) -> float:
        """The share of that squared error in wide shapes, beyond what ordinary masks leave."""
        share = unit_error(self.sensor, self.ratio)[1]
        return min(max(share - _ORDINARY_SHARE, 0) / (1 - _ORDINARY_SHARE), 0.9)

    @cached_property
    def _linear(self) -> tuple[np.ndarray, float]:
        blocks, strength = natural_estimator(self.sensor, self.ratio).solve(self.values, self.used)
        return self.joined(blocks), strength
