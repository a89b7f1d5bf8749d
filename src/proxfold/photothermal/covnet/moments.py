"""All that the network sees of the shots: the mean and the covariance of their lowest modes."""

from typing import NamedTuple

import numpy as np

from proxfold.core.cosine import cosine_basis

CELLS_PER_THICKNESS = 12
CELLS_PER_MODE = 3
POINTS_PER_CELL = 4
COARSE = 4
"""The network also looks at groups of this many cells, so their number is a multiple of it."""


class ShotModes(NamedTuple):
    """Data in cosine modes, at any scale.

    Attributes:
        modes: Shape (shots, Q).
        gains: Shape (Q,).
        noise: Standard deviation in one mode of one shot.
        mean_noise: The same in the mean of the shots, where a camera's fixed pattern adds to it.
    """

    modes: np.ndarray
    gains: np.ndarray
    noise: float
    mean_noise: float

    def lowest(self, count: int) -> ShotModes:
        """Return exactly this many modes; any that are missing get a gain of zero."""
        missing = (0, max(count - len(self.gains), 0))
        modes = np.pad(self.modes[:, :count].astype(float), ((0, 0), missing))
        return self._replace(modes=modes, gains=np.pad(self.gains[:count].astype(float), missing))

    def mirrored(self) -> ShotModes:
        """Return the data of the same plate, seen from its other end."""
        return self._replace(modes=self.modes * (-1) ** np.arange(len(self.gains)))


class Moments(NamedTuple):
    """The network's input, with each mode scaled so that signal plus noise has a variance near 1.

    That keeps the solves within float32, whatever the gains.

    Attributes:
        mean: m, (Q,).
        mean_gains: The square root of the signal's share in each mode of m, (Q,).
        covariance: C, of the shots about their mean, (Q, Q).
        covariance_gains: The same for C, (Q,).
        context: The number of shots and the ratio of the two amplitudes, as logarithms, (2,).
    """

    mean: np.ndarray
    mean_gains: np.ndarray
    covariance: np.ndarray
    covariance_gains: np.ndarray
    context: np.ndarray


def cells_across(width: float) -> int:
    """Return the number of cells on a plate that is this many thicknesses wide."""
    unit = COARSE * CELLS_PER_MODE
    return unit * max(round(width * CELLS_PER_THICKNESS / unit), 1)


def wave_numbers(cells: int) -> np.ndarray:
    """Return kL for the modes that the network uses."""
    return np.pi * CELLS_PER_THICKNESS / cells * np.arange(cells // CELLS_PER_MODE)


def amplitudes(shots: ShotModes, cells: int) -> tuple[float, float]:
    """Estimate the size of the heat's mean and of its variation, at the brightest place.

    Both are read at one fixed blur, so that they depend neither on the gains nor on the width.
    """
    blur = np.exp(-0.4 * wave_numbers(cells) ** 2)
    to_cells = cosine_basis(len(blur), cells) * (blur / np.maximum(shots.gains, blur / 3))[:, None]
    mean = shots.modes.mean(axis=0)
    centred = shots.modes - mean
    variances = np.sum(centred.T @ centred @ to_cells * to_cells, axis=0) / len(centred)
    level = 2 * np.abs(mean @ to_cells).max()
    return float(level), float(max(6 * np.sqrt(variances.max()), 0.05 * level))


def moments_of(
    shots: ShotModes, level: float, variation: float, most_shots: float = np.inf
) -> Moments:
    """Return the moments, for heat whose mean and whose variation have these amplitudes.

    Shots beyond the most that a network was trained on still steady the moments, but it is not told
    of them.
    """
    mean = shots.modes.mean(axis=0)
    mean_size = np.hypot(level * shots.gains, shots.mean_noise)
    size = np.hypot(variation * shots.gains, shots.noise)
    centred = (shots.modes - mean) / size
    return Moments(
        mean / mean_size,
        level * shots.gains / mean_size,
        centred.T @ centred / max(len(centred) - 1, 1),
        variation * shots.gains / size,
        np.log([min(len(centred), most_shots) / 150, variation / level]) / 2,
    )


def resampled(values: np.ndarray, count: int) -> np.ndarray:
    """Interpolate values at the centres of equal steps to another number of steps."""
    old, new = ((np.arange(steps) + 0.5) / steps for steps in (len(values), count))
    return np.interp(new, old, values)


def stacked(moments: list[Moments], dtype: type = np.float32) -> tuple[np.ndarray, ...]:
    """Return a batch."""
    return tuple(np.array(part, dtype) for part in zip(*moments, strict=True))
