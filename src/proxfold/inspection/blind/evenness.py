"""Compares the heat with what the calls predict. Metal is sound only where the two agree."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from proxfold.inspection.blind.heat_maps import SHARPEST, HeatMap
from proxfold.inspection.blind.sound_level import SoundLevel

# At the sharpest blur, a stripe a third of a thickness wide shows with half of its contrast.
# The tolerance is a share of the least contrast's logarithm that such a stripe clearly exceeds.
_TOLERANCE, _LEAST_TOLERANCE = 0.25, 0.06
# Uneven light widens it to this many times the scatter, but no further than the second.
_SCATTERS, _MOST_TOLERANCE = 3.5, 0.25
# In sigmas of the blur: how far the edge of a call, or of the light, may lie from the true one.
_EDGE_ERROR = 0.35
_ROUNDS, _DARK, _OTHER_LEVEL = 4, 0.5, 0.45


@dataclass(frozen=True, eq=False)
class Evenness:
    """A heat map in units of sound metal's heat, and how far it departs from the calls.

    Attributes:
        ratios: The heat over that of sound metal.
        light: The blurred share of each cell that is not dark.
        flanks: Flags the cells near the edge of a call, or of the light.
        errors: The heat over its prediction, less 1.
        tolerances: For those.
        scatter: The standard deviation of the errors on flat stretches: the light's unevenness.
        least: The smallest departure that counts, away from all edges.
    """

    heat: HeatMap
    level: SoundLevel
    ratios: np.ndarray
    light: np.ndarray
    flanks: np.ndarray
    errors: np.ndarray
    tolerances: np.ndarray
    scatter: float
    least: float

    @property
    def dark(self) -> np.ndarray:
        """Flags the cells with too little light, or with a dark defect that is not called."""
        return (self.ratios < _DARK) & (self.light < _DARK + 0.25) | ~self.heat.lit

    @property
    def contrasts(self) -> np.ndarray:
        """The ratios, allowing for the dark nearby."""
        return self.ratios / np.maximum(self.light, _DARK)

    def departures(self, sign: int, where: np.ndarray | bool = True) -> np.ndarray:
        """Flag the whole of each bump that has too much heat (1), or too little (−1)."""
        excess = sign * self.errors / self.tolerances * ~self.dark
        return ndimage.binary_propagation((excess > 1) & where, mask=excess > 0.5)


def check_evenness(
    heat: HeatMap, level: SoundLevel, footprints: np.ndarray, ignored: np.ndarray, contrast: float
) -> Evenness:
    """Fit the light and each call's strength, and compare.

    Args:
        heat: With a lit cell that is not ignored.
        level: A first estimate.
        footprints: The share of each cell that each call covers, (calls, down, across).
        ignored: Cells whose heat has another cause, such as a flaw.
        contrast: The least that counts as a defect.
    """
    cells, usable = heat.cells, heat.lit & ~ignored
    called = cells.nearby(footprints.sum(axis=0) > 0, heat.sigma_mm)
    shapes = cells.blurred(footprints, heat.sigma_mm).reshape(len(footprints), heat.values.size)
    strengths = np.linalg.pinv(shapes * ~ignored.ravel(), 1e-3)
    sharpness = SHARPEST * cells.plate.spread_mm / heat.sigma_mm
    least = max(_TOLERANCE * np.log(contrast) * sharpness, _LEAST_TOLERANCE)
    for remaining in range(_ROUNDS, -1, -1):
        ratios = heat.values / np.exp(level.logs)
        light = _light(heat, ratios, called)
        predicted = light + ((ratios - light).ravel() @ strengths @ shapes).reshape(light.shape)
        floored = np.maximum(predicted, _DARK)
        errors, slopes = (ratios - predicted) / floored, np.hypot(*heat.slopes(predicted))
        allowances = _EDGE_ERROR * cells.nearby(slopes, heat.sigma_mm / 2) / floored
        calm = usable & ~called & (light > _DARK) & (np.abs(errors) < _OTHER_LEVEL)
        calm &= allowances <= max(0.03, np.quantile(allowances[calm], 0.3) if calm.any() else 0)
        # A low quantile is that of the sound stretches, even where faint defects are many.
        scatter = float(np.quantile(np.abs(errors[calm]), 0.3)) / 0.385 if calm.any() else 0.0
        if remaining:
            scale = np.clip(2 * scatter, 0.04, 0.25)
            flat = np.exp(
                -0.5 * (errors**2 + np.square(heat.slopes(errors)).sum(axis=0)) / scale**2
            )
            precisions = calm * flat / (scale / 2) ** 2
            level = level.corrected(heat, np.log1p(errors.clip(-0.9)), precisions)
    usual = max(least, min(_SCATTERS * scatter, _MOST_TOLERANCE))
    flanks = cells.nearby(allowances > least, heat.sigma_mm)
    return Evenness(heat, level, ratios, light, flanks, errors, usual + allowances, scatter, least)


def _light(heat: HeatMap, ratios: np.ndarray, called: np.ndarray) -> np.ndarray:
    """Take the light for ending sharply where the heat has fallen to half, and blur it."""
    fall_per_cell = heat.cells.step_mm[1] / (np.sqrt(2 * np.pi) * heat.sigma_mm)
    lit = np.clip(0.5 + (ratios - _DARK) / fall_per_cell, 0, 1)
    return heat.cells.blurred(np.maximum(lit, called), heat.sigma_mm)
