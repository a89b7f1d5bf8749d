"""The matched filter over time for raw video, blind to offsets, drift and dropped frames."""

import numpy as np
from scipy import fft

from proxfold.inspection.checks.course import detrended
from proxfold.photothermal.physics.heat import mode_gains
from proxfold.photothermal.physics.plate import Plate

# Dropped frames may raise a shot's noise by this factor at most, in the modes that carry signal.
_NOISE_FACTOR, _SIGNAL_GAIN = 2.0, 1e-3


class TimeCourses:
    """The course in time of each mode, as far as it differs from an offset and a drift.

    Subtracting the mean of the frames before the pulse would put the noise of those few frames
    into every other. Fitting the offset weighs all frames, and leaves the noise white.

    Args:
        responses: h(k, t), (frames, modes), with the even mode first.

    Attributes:
        gains: Of each mode once it is filtered, the largest being 1.
        heating: The whole course that a filtered value of 1 stands for, (frames, modes).
    """

    def __init__(self, responses: np.ndarray) -> None:
        # The floor gives silent modes weights too, so that they show the noise.
        peak = np.arange(len(responses)) == responses[:, 0].argmax()
        self._responses = responses + 1e-100 * responses.max() * peak[:, None]
        shapes = detrended(self._responses, np.ones(len(responses), bool))
        self._norms = np.linalg.norm(shapes, axis=0)
        self._complete = (shapes / self._norms).astype(np.float32)
        self.gains = self._norms / self._norms.max()
        self.heating = (self._responses / self._norms).astype(np.float32)

    def shapes(self, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return unit courses on the kept frames, and the factors that make up for the others."""
        if kept.all():
            return self._complete, np.ones(len(self.gains), np.float32)
        shapes = detrended(self._responses, kept)
        norms = np.maximum(np.linalg.norm(shapes, axis=0), 1e-150)
        factors = np.minimum(self._norms / norms, _NOISE_FACTOR)
        return (shapes / norms).astype(np.float32), factors.astype(np.float32)


class MatchedFilter(TimeCourses):
    """Estimates the amplitude of each mode across the stripes, by least squares."""

    def __init__(self, plate: Plate, positions: int, times_s: np.ndarray) -> None:
        super().__init__(mode_gains(plate, positions, times_s))

    def __call__(self, rise: np.ndarray, kept: np.ndarray) -> np.ndarray | None:
        """Return the modes (bands, positions) of a shot's rise (frames, bands, positions).

        Returns None if the dropped frames are those that matter.
        """
        shapes, factors = self.shapes(kept)
        if factors[self.gains > _SIGNAL_GAIN].max() >= _NOISE_FACTOR:
            return None
        return np.einsum("tbk,tk->bk", fft.dct(rise, norm="ortho"), shapes) * factors
