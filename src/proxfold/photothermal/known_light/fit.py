"""What fitting the light and the absorption to a recording gives, in one dimension or two."""

from dataclasses import dataclass

import numpy as np

_LIT_SHARE = 0.2
# In widths of the finest detail that the light and the heat carry together.
_PATCH = 1.5


@dataclass(frozen=True, eq=False)
class Fit:
    """Maps lie on the filmed pixels, (rows, columns), with one row if all rows are alike.

    Attributes:
        absorption: In an arbitrary unit.
        spread: The standard deviation of its mean over a patch, in that unit, if all else were
            known. It is infinite at an edge where the data say nothing.
        exposure: The rms light over the shots.
        patch: The height and width, in pixels, of the smallest area whose absorption is measured.
        shifts_mm: Of each shot's light from its nominal place, (shots, down and across).
        powers: Of each shot, over its nominal power.
        misfits: The share of each shot's heat that is left unexplained.
        local_misfit: Their mean at each pixel, by the light that each shot puts there.
        blur_mm: The standard deviation of the blur that the nominal light lacks.
    """

    absorption: np.ndarray
    spread: np.ndarray
    exposure: np.ndarray
    patch: tuple[int, int]
    shifts_mm: np.ndarray
    powers: np.ndarray
    misfits: np.ndarray
    local_misfit: np.ndarray
    blur_mm: float


def well_lit(exposure: np.ndarray) -> np.ndarray:
    """Return the pixels whose light is a fair share of the brightest."""
    return exposure >= _LIT_SHARE * exposure.max()


def usual_level(absorption: np.ndarray, exposure: np.ndarray) -> float:
    """Return the median absorption of the lit metal, which is never zero."""
    lit = absorption[well_lit(exposure)]
    return float(max(np.median(lit), 0.05 * np.abs(lit).mean(), 1e-6))


def patch_size(light: np.ndarray, axis: int, passed: np.ndarray, pixels: int) -> int:
    """Return a patch's size along an axis, in pixels. The light's band adds to that of the heat.

    Args:
        light: (shots, rows, columns).
        axis: Of the light.
        passed: The whitened gain of each cosine mode along that axis.
        pixels: Over which those modes run.
    """
    heat = np.pi * np.count_nonzero(passed > passed.max() / 2) / pixels
    sample = light[:: max(len(light) // 16, 1)]
    detail = np.linalg.norm(np.diff(sample, axis=axis)) / (np.linalg.norm(sample) + 1e-30)
    return max(round(_PATCH * np.pi / (heat + float(detail))), 2)


def by_light(misfits: np.ndarray, light: np.ndarray) -> np.ndarray:
    """Return the mean of the shots' misfits at each pixel, weighted by their squared light."""
    sums = np.einsum("ws,srx,srx->wrx", np.array([misfits, misfits**0], np.float32), light, light)
    return sums[0] / np.maximum(sums[1], 1e-9)
