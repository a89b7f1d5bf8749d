"""Finds flaws inside the plate: places that do not cool like sound metal."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import fft, ndimage

from proxfold.inspection.checks.barriers import temperature_jump
from proxfold.inspection.checks.residuals import Residuals
from proxfold.inspection.surface import AREA

FLAW_COLUMNS = [*AREA, "strength"]
# On ordinary validation plates, with errors in the set-up, the misfit stayed below half of this.
FLAW_LIMIT = 0.02
# Shares of the limit: a place that comes this near it is in doubt, as far as it keeps the second.
_DOUBT, _HALO = 0.6, 0.4
# A wrong pulse or a slow camera raises the misfit everywhere, and the limit with it.
_OVER_USUAL, _USUAL_UP_TO = 2.5, 2
# Puts the steepening at a crack on the scale of the misfit.
_STEEPENING_WEIGHT, _CRACK_SHARE = 1.2, 0.4
_COLD_SHARE, _BLINDING_NOISE = 0.015, 0.08
# A flaw ends where the jump across it has fallen to this share.
_OUTLINE = 0.4
# A second flaw in one halo has this share of the first one's jump and misfit.
_RIVAL = 0.75


@dataclass(frozen=True)
class Cooling:
    """How far each place departs from the cooling of sound metal.

    Attributes:
        misfit: As a share of the signal there, (rows or 1, positions). It is 0 within the noise,
            and NaN where too little heat arrived to tell.
        limit: The misfit above which a place has a flaw.
        flaws: From the corner of the region. A flaw's ``strength`` is its largest misfit.
    """

    misfit: np.ndarray
    limit: float
    flaws: pd.DataFrame


class Misfits:
    """The misfit in each cell, and the flaws that it shows.

    Attributes:
        judged: Flags the cells whose heat is enough to tell.
        values: As a share of the signal; 0 where not judged.
        limit: The misfit above which a place has a flaw.
    """

    def __init__(self, residuals: Residuals) -> None:
        self._residuals, self.cells, warmth = residuals, residuals.cells, residuals.warmth
        self._in_time, hidden = residuals.misfit()
        self._along = _STEEPENING_WEIGHT * residuals.steepening(self._in_time)
        self.judged = (warmth > _COLD_SHARE * warmth.max()) & (hidden < _BLINDING_NOISE)
        self.values = np.maximum(self._in_time, self._along) * self.judged
        calm = self.values[self.judged & (self.values < _USUAL_UP_TO * FLAW_LIMIT)]
        self._usual = float(np.quantile(calm, 0.4)) if calm.size else 0.0
        self.limit = max(_OVER_USUAL * self._usual, FLAW_LIMIT)

    def halos(self) -> Iterator[np.ndarray]:
        """Flag each connected area that does not cool like sound metal."""
        # The misfit passes through zero between a flaw's lobes.
        floor = max(_HALO * self.limit, 1.5 * self._usual)
        spread = self.cells.nearby(self.values > floor, self.cells.plate.spread_mm / 2)
        labels, _ = ndimage.label(spread)
        for label in np.unique(labels[self.values > max(_DOUBT * self.limit, floor)]):
            yield labels == label

    def flaws_in(self, halo: np.ndarray) -> list[list[float]]:
        """Return rows with ``FLAW_COLUMNS``; none if the misfit stays within the limit."""
        cells, values = self.cells, self.values * halo
        if values.max() <= self.limit:
            return []
        # The misfit in time lies on both sides of a crack, and the steepening between them.
        steepest = np.unravel_index(np.argmax(self._along * halo), cells.shape)
        is_crack = self._along[steepest] > max(self._in_time[steepest], _CRACK_SHARE * values.max())
        outline = self._along * halo if is_crack else self._jump(halo)
        strengths = cells.nearby(values, cells.plate.spread_mm / 2)
        top = np.unravel_index(np.argmax(outline * strengths), cells.shape)
        outline = (outline / outline[top] if outline[top] > 0 else values / values.max()) * halo
        labels, count = ndimage.label(outline >= _OUTLINE)
        cores = (labels == label for label in range(1, count + 1))
        return [
            [*cells.half_height_mm(outline, core, _OUTLINE), strengths[core].max()]
            for core in cores
            if core[top] or min(outline[core].max(), values[core].max() / values.max()) > _RIVAL
        ]

    def _jump(self, halo: np.ndarray) -> np.ndarray:
        """Fit a barrier to the residual around one halo, since each flaw has its own depth."""
        cells, residuals = self.cells, self._residuals
        reach_mm = cells.plate.spread_mm
        window = cells.blurred(cells.nearby(halo, reach_mm).astype(float), reach_mm / 2)
        modes = fft.dctn(cells.values_of(residuals.modes) * window, axes=(1, 2), norm="ortho")
        return temperature_jump(cells, modes, residuals.times_s)
