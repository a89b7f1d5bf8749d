"""Finds flaws inside the plate: places that do not cool like sound metal.

Each mode's amplitude is free, so no light and no absorption leaves a residual. A void does, since
it changes the course in time. It shows in the mean of the shots, which is one evenly lit shot. A
crack across the plate does not, but it stops the heat of single shots.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import ndimage, stats

from proxfold.core.cosine import cosine_basis
from proxfold.inspection.cells import Cells
from proxfold.inspection.surface import AREA

FLAW_COLUMNS = [*AREA, "strength"]
# On sound validation plates, with errors in the set-up, the misfit stayed below half of this.
FLAW_LIMIT = 0.025
# Shares of the limit: a place that comes this near it is in doubt, as far as it keeps the second.
_DOUBT, _HALO = 0.6, 0.35
# A wrong pulse or a slow camera raises the misfit everywhere, and the limit with it.
_OVER_USUAL = 4
# Single shots have sharper heat than their mean, and so a larger error of the model.
_SINGLE_SHOT_WEIGHT = 0.4
# A flaw's contrast fades within about this many crossing times.
_JUDGED_CROSSINGS, _FEWEST_FRAMES = 1.2, 8
_SMOOTHING, _COLD_SHARE, _BLINDING_NOISE = 1 / 8, 0.015, 0.1
_SIGNIFICANCE = 6


@dataclass(frozen=True)
class Cooling:
    """How far each place departs from the cooling of sound metal.

    Attributes:
        misfit: As a share of the signal there, in equal bands of rows, (bands, positions). NaN
            where too little heat arrived to tell.
        limit: The misfit above which a place has a flaw.
        flaws: From the corner of the region. A flaw's ``strength`` is its largest misfit.
    """

    misfit: np.ndarray
    limit: float
    flaws: pd.DataFrame


class Residuals:
    """Sums over the shots of the fitted heating and of what it leaves, in each cell.

    Args:
        times_s: Of the frames, from the start of the pulse.
    """

    def __init__(self, cells: Cells, times_s: np.ndarray) -> None:
        plate, self.cells = cells.plate, cells
        self.sigma_mm = max(_SMOOTHING * plate.spread_mm, plate.pixel_mm)
        first = min(int(np.searchsorted(times_s, 0)), max(len(times_s) - _FEWEST_FRAMES, 0))
        last = int(np.searchsorted(times_s, plate.pulse_s + _JUDGED_CROSSINGS * plate.crossing_s))
        self._judged = slice(first, max(last, first + _FEWEST_FRAMES))
        self.left, self.fitted = np.zeros((2, len(times_s[self._judged]), *cells.shape), np.float32)
        self.left_squares, self.fitted_squares, self.noise_squares = np.zeros((3, *cells.shape))
        self.shots = 0

    def add(self, residual: np.ndarray, heating: np.ndarray, kept: np.ndarray) -> None:
        """Take one shot's modes, (frames, modes)."""
        blur, kept = self.cells.blur(self.sigma_mm), kept[self._judged]
        left, fitted = (
            self.cells.values_of(modes[self._judged].reshape(-1, *blur.shape) * blur)
            for modes in (residual, heating)
        )
        self.left += left
        self.fitted += fitted
        self.left_squares += np.square(left).sum(axis=0)
        self.fitted_squares += np.square(fitted).sum(axis=0)
        self.noise_squares += kept.sum() * _noise_variance(left[kept])
        self.shots += 1


@dataclass(frozen=True, eq=False)
class Misfits:
    """The misfit in each cell, as a share of the signal, beyond what noise can explain.

    Attributes:
        of_mean: Of the mean of the shots.
        of_shots: Of single shots, weighted to share a limit with the former.
        judged: Where the heat is enough to tell.
        contrasts: The mean's residual over its signal in each frame, (frames, down, across).
    """

    cells: Cells
    of_mean: np.ndarray
    of_shots: np.ndarray
    judged: np.ndarray
    contrasts: np.ndarray

    @property
    def values(self) -> np.ndarray:
        """The larger misfit, and 0 where it was not judged."""
        return np.maximum(self.of_mean, self.of_shots) * self.judged

    @property
    def limit(self) -> float:
        """The misfit above which a place has a flaw."""
        usual = np.quantile(self.values[self.judged], 0.2) if self.judged.any() else 0
        return float(np.clip(_OVER_USUAL * usual, FLAW_LIMIT, 3 * FLAW_LIMIT))

    def halos(self) -> Iterator[np.ndarray]:
        """Flag each connected area that does not cool like sound metal."""
        values, limit = self.values, self.limit
        # The misfit passes through zero between a flaw's lobes.
        spread = self.cells.nearby(values > _HALO * limit, self.cells.plate.spread_mm / 4)
        labels, _ = ndimage.label(spread)
        for label in np.unique(labels[values > _DOUBT * limit]):
            yield labels == label

    def flaws_in(self, halo: np.ndarray) -> list[list[float]]:
        """Return the rows of ``FLAW_COLUMNS``: where the contrast is over half of its peak."""
        values = self.values * halo
        if values.max() <= self.limit:
            return []
        if (self.of_mean * halo).max() > 0.5 * values.max():
            # The frame of the largest contrast is far sharper than the mean over time.
            contrasts = self.contrasts * (halo & self.judged)
            peak = np.unravel_index(np.abs(contrasts).argmax(), contrasts.shape)
            contrast = contrasts[peak[0]] / contrasts[peak]
        else:
            # The two sides of a crack err in opposite ways, and the crack itself not at all.
            size = np.ceil(self.cells.plate.spread_mm / 2 / self.cells.step_mm).astype(int)
            contrast = ndimage.grey_closing(values / values.max(), size.tolist())
        labels, count = ndimage.label(contrast >= 0.5)
        cores = (labels == label for label in range(1, count + 1))
        rows = [[*self.cells.half_height_mm(contrast, c, 0.5), values[c].max()] for c in cores]
        return [row for row in rows if row[-1] > min(self.limit, 0.9 * max(r[-1] for r in rows))]


def misfits_of(residuals: Residuals) -> Misfits:
    """Compare each cell's residual with its signal."""
    cells, frames = residuals.cells, len(residuals.left)
    profile = _noise_profile(cells, residuals.sigma_mm)

    def beyond_noise(
        squares: np.ndarray, noise: np.ndarray, signal: np.ndarray, samples: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the misfit, and the share of the signal that the noise could hide."""
        ceiling = stats.chi2.isf(stats.norm.sf(_SIGNIFICANCE), samples) / samples + 0.2
        hidden = ceiling * np.median(noise / profile) * profile
        return np.sqrt(np.maximum(squares - hidden, 0) / signal), np.sqrt(hidden / signal)

    squares = np.square(residuals.fitted, dtype=float).sum(axis=0)
    signal, shot_signal = (_floored(cells, each) for each in (squares, residuals.fitted_squares))
    noise = frames * _noise_variance(residuals.left)
    of_mean, hidden = beyond_noise(np.square(residuals.left).sum(axis=0), noise, signal, frames)
    of_shots, _ = beyond_noise(
        residuals.left_squares, residuals.noise_squares, shot_signal, frames * residuals.shots
    )
    judged = (squares > _COLD_SHARE**2 * squares.max()) & (hidden < _BLINDING_NOISE)
    contrasts = residuals.left / np.sqrt(signal / frames)
    return Misfits(cells, of_mean, _SINGLE_SHOT_WEIGHT * of_shots, judged, contrasts)


def _floored(cells: Cells, squares: np.ndarray) -> np.ndarray:
    """At the rim of the light, the model's error comes from the warmer metal nearby."""
    return np.maximum(squares, cells.nearby(squares, cells.plate.spread_mm) / 4) + 1e-300


def _noise_variance(residual: np.ndarray) -> np.ndarray:
    """A wrong model leaves a smooth residual, so its steps from frame to frame are noise."""
    return np.square(np.diff(residual, axis=0)).sum(axis=0) / (2 * max(len(residual) - 1, 1))


def _noise_profile(cells: Cells, sigma_mm: float) -> np.ndarray:
    """Return the relative variance of blurred white noise, which doubles at a mirror."""
    down, across = (cosine_basis(count, count) ** 2 for count in cells.shape)
    return down.T @ cells.blur(sigma_mm) ** 2 @ across
