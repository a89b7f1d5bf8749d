"""The true light of a laser array and of a projector, in shapes that the fit cannot express."""

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat
from scipy import special

from proxfold.base.settings import Settings

FINE = 3
"""The true light and absorption lie on a grid this many times finer than the pixels."""


class LightErrors(Settings):
    """What the method is not told. Shares are standard deviations, unless said otherwise.

    Attributes:
        offset_mm: Of the whole scan.
        jitter_mm: Of each shot.
        shot_power: Of each shot.
        line_power: Of each line of the array, or cell of the projector.
        width: Lines and cells are wider or narrower by just this share.
        softness_mm: The scale of their edges, which are logistic.
        ripple: The amplitude of a wave across each line, whose period and phase are its own.
        diffusivity: The true one is higher or lower by just this share.
    """

    offset_mm: NonNegativeFloat = 0.1
    jitter_mm: NonNegativeFloat = 0.05
    shot_power: NonNegativeFloat = 0.02
    line_power: NonNegativeFloat = 0.03
    width: NonNegativeFloat = 0.04
    softness_mm: PositiveFloat = 0.03
    ripple: NonNegativeFloat = 0.1
    diffusivity: NonNegativeFloat = 0.02


class _Lines:
    """Some lines as they really are, for one recording."""

    def __init__(
        self, count: int, width_mm: float, errors: LightErrors, rng: np.random.Generator
    ) -> None:
        self._errors, self._rng, self._offset_mm = errors, rng, rng.normal(0, errors.offset_mm)
        self._width_mm = width_mm * (1 + errors.width * rng.choice([-1, 1]))
        self._numbers = 2 * np.pi / (width_mm * rng.uniform(0.4, 1, (count, 1)))
        self._phases = rng.uniform(0, 2 * np.pi, (count, 1))

    def shot(self, centres_mm: np.ndarray, pixels: int, pixel_mm: float) -> np.ndarray:
        """Return each line's light in one shot, (lines, fine cells)."""
        errors, step_mm, cells = self._errors, pixel_mm / FINE, FINE * pixels
        centres = centres_mm[:, None] + self._offset_mm + self._rng.normal(0, errors.jitter_mm)
        reach = int((self._width_mm / 2 + 12 * errors.softness_mm) / step_mm) + 1
        near = np.floor(centres / step_mm).astype(int) + np.arange(-reach, reach + 1)
        distances = (near + 0.5) * step_mm - centres
        shares = special.expit((self._width_mm / 2 - np.abs(distances)) / errors.softness_mm)
        shares *= 1 + errors.ripple * np.cos(self._numbers * distances + self._phases)
        # Two more cells take what falls beside the plate.
        light = np.zeros((len(centres), cells + 2), np.float32)
        np.put_along_axis(light, near.clip(-1, cells) + 1, shares, axis=1)
        return light[:, 1:-1]


def scanned_light(
    centres_mm: np.ndarray,
    lit: np.ndarray,
    width_mm: float,
    errors: LightErrors,
    grid: tuple[int, float],
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the light of an array of lines, (shots, fine cells).

    Args:
        centres_mm: The nominal ones, (shots, lines).
        lit: Whether each of them was on.
        width_mm: The nominal one.
        errors: How the true light differs.
        grid: The number of the camera's columns, and their width in mm.
        rng: Draws the errors.
    """
    shots, count = lit.shape
    lines = _Lines(count, width_mm, errors, rng)
    powers = rng.normal(1, errors.line_power, count) * rng.normal(1, errors.shot_power, (shots, 1))
    pairs = zip((lit * powers).astype(np.float32), centres_mm, strict=True)
    return np.stack([power @ lines.shot(centres, *grid) for power, centres in pairs])


def projected_light(
    patterns: np.ndarray,
    cell_mm: float,
    errors: LightErrors,
    grid: tuple[int, float],
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the light of square patterns, (shots, cells, cells), on the fine grid.

    The first cell lies just outside the plate's corner.
    """
    count = patterns.shape[1]
    down, across = (_Lines(count, cell_mm, errors, rng) for _ in range(2))
    centres, powers = (
        (np.arange(count) - 0.5) * cell_mm,
        rng.normal(1, errors.line_power, (count,) * 2),
    )
    light = np.empty((len(patterns), FINE * grid[0], FINE * grid[0]), np.float32)
    for shot, pattern in zip(light, patterns, strict=True):
        cells = (pattern * powers * rng.normal(1, errors.shot_power)).astype(np.float32)
        shot[:] = down.shot(centres, *grid).T @ cells @ across.shot(centres, *grid)
    return light


def on_pixels(fine: np.ndarray, dimensions: int) -> np.ndarray:
    """Return the mean over each pixel, along the last one or two axes."""
    for axis in range(fine.ndim - dimensions, fine.ndim):
        fine = np.add.reduceat(fine, range(0, fine.shape[axis], FINE), axis) / FINE
    return fine
