"""The matched filter over time for raw video, blind to offsets, drift and dropped frames."""

import numpy as np
from scipy import fft

from proxfold.inspection.checks.course import detrended
from proxfold.photothermal.physics.heat import mode_gains
from proxfold.photothermal.physics.plate import Plate

# Dropped frames may raise a shot's noise by this factor at most, in the modes that carry signal.
_NOISE_FACTOR, _SIGNAL_GAIN = 2.0, 1e-3


class MatchedFilter:
    """Estimates each mode's amplitude by least squares, beside an offset and a drift of its own.

    Subtracting the mean of the frames before the pulse would put the noise of those few frames
    into every other. Fitting the offset weighs all frames, and leaves the noise white.

    Attributes:
        gains: Of each mode in what the filter returns, the largest being 1.
    """

    def __init__(self, plate: Plate, positions: int, times_s: np.ndarray) -> None:
        responses = mode_gains(plate, positions, times_s)
        # The floor gives silent modes weights too, so that they show the noise.
        floor = 1e-100 * responses.max() * (np.arange(len(times_s)) == responses[:, 0].argmax())
        self._responses = responses + floor[:, None]
        shapes = detrended(self._responses, np.ones(len(times_s), bool))
        self._norms = np.linalg.norm(shapes, axis=0)
        self._complete = (shapes / self._norms).astype(np.float32)
        self.gains = self._norms / self._norms.max()

    def __call__(self, rise: np.ndarray, kept: np.ndarray) -> np.ndarray | None:
        """Return the modes (bands, positions) of a shot's rise (frames, bands, positions).

        Returns None if the dropped frames are those that matter.
        """
        weights = self._complete
        if not kept.all():
            shapes = detrended(self._responses, kept)
            norms = np.maximum(np.linalg.norm(shapes, axis=0), 1e-150)
            factors = self._norms / norms
            if factors[self.gains > _SIGNAL_GAIN].max() > _NOISE_FACTOR:
                return None
            weights = (shapes / norms * np.minimum(factors, _NOISE_FACTOR)).astype(np.float32)
        return np.einsum("tbk,tk->bk", fft.dct(rise, norm="ortho"), weights)
