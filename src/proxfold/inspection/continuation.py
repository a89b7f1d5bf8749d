"""Continues the temperature beyond a region that cuts through warm metal.

Every method takes the ends of its data for insulated edges. So heat sources on both sides of the
cut are fitted to the pixels inside it, and their temperature fills a pad that does end that way.
"""

import numpy as np
from scipy import linalg

from proxfold.core.cosine import cosine_basis
from proxfold.inspection.checks.course import detrended
from proxfold.photothermal.physics.heat import mode_gains
from proxfold.photothermal.physics.plate import Plate

# In thicknesses: the pad, the stretch inside that is fitted, and the part of it that stays unknown.
_PAD, _WINDOW = 2.5, 6
MARGINS = {"transmission": 1.0, "reflection": 0.5}
# The sources that hardly show inside stay near zero, and do not follow the model's small errors.
_RIDGE = 1e-6


class Continuation:
    """Pads the ends that heat crosses.

    Args:
        ends: Whether it crosses the first, and the last.

    Attributes:
        pads: The pixels added before and after the region.
    """

    def __init__(
        self, plate: Plate, positions: int, times_s: np.ndarray, ends: tuple[bool, bool]
    ) -> None:
        self.positions = positions
        per_thickness = plate.spread_mm / plate.pixel_mm
        self._pad = pad = int(np.ceil(_PAD * per_thickness))
        self._window = min(int(np.ceil(_WINDOW * per_thickness)), positions)
        self.pads = (pad * ends[0], pad * ends[1])
        if any(ends):
            responses = mode_gains(plate, self._window + 2 * pad, times_s)
            gains = np.linalg.norm(responses, axis=0)
            self._responses = responses[:, gains**2 > 0.01 * _RIDGE * gains[0] ** 2]
            self._basis = cosine_basis(self._responses.shape[1], len(gains)).astype(float)

    def __call__(self, rise: np.ndarray, kept: np.ndarray) -> np.ndarray:
        """Return a shot's rise, (frames, rows, positions), with its pads."""
        if not any(self.pads):
            return rise
        rise = detrended(rise.reshape(len(rise), -1), kept).reshape(rise.shape)
        shapes = detrended(self._responses, kept)
        inside = self._basis[:, self._pad : -self._pad]
        normal = (shapes.T @ shapes) * (inside @ inside.T)
        factor = linalg.cho_factor(normal + _RIDGE * normal[0, 0] * np.eye(len(normal)))

        def before(values: np.ndarray) -> np.ndarray:
            window = values[..., : self._window]
            matched = np.einsum("tk,trk->kr", shapes, window @ inside.T)
            fitted = shapes[:, None] * linalg.cho_solve(factor, matched).T @ self._basis
            # What the fit leaves is mirrored, so that the pad has no step and the same noise.
            left = window - fitted[..., self._pad : -self._pad]
            mirrored = np.pad(left, ((0, 0), (0, 0), (self._pad, 0)), "symmetric")
            return (fitted[..., : self._pad] + mirrored[..., : self._pad]).astype(np.float32)

        first = [before(rise)] if self.pads[0] else []
        last = [before(rise[..., ::-1])[..., ::-1]] if self.pads[1] else []
        return np.concatenate([*first, rise, *last], axis=-1)
