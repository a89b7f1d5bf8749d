"""What the heat model leaves unexplained in each cell, summed over the shots.

Each mode's amplitude is free, so no light and no absorption leaves a residual. A void does, since
it changes the course in time. A crack across the plate changes nothing under even light, but it
steepens the slope down which the heat of a single shot flows.
"""

import numpy as np
from scipy import ndimage, special

from proxfold.core.cosine import cosine_basis
from proxfold.inspection.cells import Cells

# A flaw's contrast fades within about this many crossing times.
_JUDGED_CROSSINGS, _FEWEST_FRAMES = 1.2, 8
# It changes ever more slowly, so frames are pooled in this many spans of growing length.
_SPANS = 7
_SMOOTHING = 1 / 8
# In standard deviations: a residual counts from the first, and around such a place from the second.
_SIGNIFICANCE, _NEARBY_SIGNIFICANCE = 5.5, 2.5


class Residuals:
    """Sums in which each shot counts as much as it warms the cell.

    Args:
        times_s: Of the frames, from the start of the pulse.

    Attributes:
        modes: The plain sum of the residuals, (frames, down, across).
    """

    def __init__(self, cells: Cells, times_s: np.ndarray) -> None:
        plate, self.cells, self.times_s = cells.plate, cells, times_s
        sigma_mm = max(_SMOOTHING * plate.spread_mm, plate.pixel_mm)
        self._blur = cells.blur(sigma_mm)
        first = min(int(np.searchsorted(times_s, 0)), max(len(times_s) - _FEWEST_FRAMES, 0))
        last = int(np.searchsorted(times_s, plate.pulse_s + _JUDGED_CROSSINGS * plate.crossing_s))
        self._judged = slice(first, max(last, first + _FEWEST_FRAMES))
        self._pooling = _pooling(len(times_s[self._judged]))
        self.modes = np.zeros((len(times_s), *cells.shape), np.float32)
        self._left, self._fitted = np.zeros((2, len(self._pooling), *cells.shape))
        self._weights, self._steepening, self._slopes = np.zeros((3, *cells.shape))
        self._noises: list[float] = []

    def add(self, residual: np.ndarray, heating: np.ndarray, kept: np.ndarray) -> None:
        """Take one shot's residual and its fitted heating, as (frames, modes)."""
        self.modes += residual.reshape(self.modes.shape)
        left, fitted = (
            self.cells.values_of(
                (self._pooling @ modes[self._judged]).reshape(self._left.shape) * self._blur
            )
            for modes in (residual, heating)
        )
        squares = np.square(fitted).sum(axis=0)
        self._left += np.sqrt(squares) * left
        self._fitted += np.sqrt(squares) * fitted
        self._weights += squares
        left_slopes, slopes = self._slopes_of(left), self._slopes_of(fitted)
        self._steepening += np.sum(left_slopes * slopes, axis=(0, 1))
        self._slopes += np.square(slopes).sum(axis=(0, 1))
        # A wrong model leaves a smooth residual, so its steps from frame to frame are noise.
        steps = np.square(np.diff(residual[kept], axis=0) * self._blur.ravel()).mean(axis=1)
        self._noises.append(float(np.median(steps)) / 2)

    @property
    def warmth(self) -> np.ndarray:
        """The rms of the fitted heating in each cell, at any scale."""
        return np.sqrt(self._weights)

    def misfit(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the residual as a share of the heating, and the share that noise could hide.

        The first is 0 where it is no more than noise.
        """
        signal, spans = self._floored(np.square(self._fitted).sum(axis=0)), len(self._pooling)
        down, across = (cosine_basis(count, count) ** 2 for count in self.cells.shape)
        # Blurred noise doubles at the ends, where it meets its mirror image.
        profile = down.T @ self._blur**2 @ across / np.mean(self._blur**2)
        noise = np.mean(self._noises) * profile * self._weights
        hidden, hinted = (
            special.chdtri(spans, special.ndtr(-z)) * noise
            for z in (_SIGNIFICANCE, _NEARBY_SIGNIFICANCE)
        )
        squares = np.square(self._left).sum(axis=0)
        counts = ndimage.binary_propagation(squares > hidden, mask=squares > hinted)
        excess = np.where(counts, squares - spans * noise, 0)
        return np.sqrt(excess / signal), np.sqrt(hidden / signal)

    def steepening(self, misfit: np.ndarray) -> np.ndarray:
        """Return the share by which the slopes along the face exceed the model's, beyond noise.

        Near a misfit in time, less evidence is needed.
        """
        hinted = self.cells.nearby(misfit > 0, self.cells.plate.spread_mm / 2)
        significance = np.where(hinted, _NEARBY_SIGNIFICANCE, _SIGNIFICANCE)
        numbers = self.cells.numbers * self.cells.plate.spread_mm
        gain = np.sum(np.square(numbers * self._blur)) / np.sum(self._blur**2)
        noise = np.sqrt(np.mean(self._noises) * gain * self._slopes)
        # Where the light is even there is no slope, and nothing for a crack to stop.
        scale = self._floored(self._slopes + self._weights)
        return np.where(self._steepening > significance * noise, self._steepening / scale, 0)

    def _slopes_of(self, values: np.ndarray) -> np.ndarray:
        """Return the change over one thickness, along each axis that has more than one cell."""
        steps = self.cells.step_mm / self.cells.plate.spread_mm
        axes = np.flatnonzero(np.greater(self.cells.shape, 1))
        return np.stack([np.gradient(values, steps[axis], axis=axis + 1) for axis in axes])

    def _floored(self, squares: np.ndarray) -> np.ndarray:
        """At the rim of the light, the model's error comes from the warmer metal nearby."""
        nearby = self.cells.nearby(squares, self.cells.plate.spread_mm / 2)
        return np.maximum(squares, nearby / 4) + 1e-300


def _pooling(frames: int) -> np.ndarray:
    """Return orthonormal sums over spans of frames, (spans, frames)."""
    edges = np.unique(np.round(np.geomspace(1, frames + 1, _SPANS + 1)) - 1)
    inside = (edges[:-1, None] <= np.arange(frames)) & (np.arange(frames) < edges[1:, None])
    return (inside / np.sqrt(inside.sum(axis=1, keepdims=True))).astype(np.float32)
