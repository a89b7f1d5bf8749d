"""A finite-volume solver of the heat equation, which makes the simulated recordings.

It shares no code with ``heat``, so that no reconstruction is scored on data from the operator that
it inverts. The plate is cut into cells, through its depth and along its face. The equations of
neighbouring cells are decoupled by the eigenvectors of the two difference matrices, which makes
the integration in time exact.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft
from scipy.interpolate import CubicSpline
from scipy.linalg import eigh_tridiagonal

from proxfold.photothermal.physics.plate import Plate

DEPTH_CELLS = 120
CELLS_PER_PIXEL = 4
_TABLE_POINTS = 400


class HeatSolver:
    """Films one plate, for any pattern of absorbed heat.

    Args:
        plate: The pixels are square.
        shape: (columns,) for patterns that do not vary along the rows, or (rows, columns).
        times_s: Of the frames, from the start of the pulse; earlier frames stay cold.
    """

    def __init__(self, plate: Plate, shape: tuple[int, ...], times_s: ArrayLike) -> None:
        self._axes = tuple(range(-len(shape), 0))
        cell = plate.pixel_mm / CELLS_PER_PIXEL
        # The DCT-II holds the eigenvectors of the second difference between insulated ends.
        curvatures = [
            (2 / cell * np.sin(np.pi * np.arange(n) / (2 * n * CELLS_PER_PIXEL))) ** 2
            for n in shape
        ]
        spread = np.arcsinh(np.sqrt(sum(np.ix_(*curvatures))) * plate.thickness_mm)
        table = np.linspace(0, spread.max() + 1e-6, _TABLE_POINTS)
        rates = plate.lateral_diffusivity_mm2_s * (np.sinh(table) / plate.thickness_mm) ** 2
        responses = _face_temperatures(plate, rates, np.atleast_1d(times_s))
        self._responses = np.stack(
            [CubicSpline(table, row)(spread).astype(np.float32) for row in responses]
        )

    def film(self, heat: np.ndarray) -> np.ndarray:
        """Return the rise in temperature, (..., frames, *shape), for heat of (..., *shape).

        Heat is the absorbed flux over the volumetric heat capacity, in K mm/s.
        """
        modes = fft.dctn(np.asarray(heat, np.float32), axes=self._axes, norm="ortho")
        frames = np.expand_dims(modes, self._axes[0] - 1) * self._responses
        return fft.idctn(frames, axes=self._axes, norm="ortho", overwrite_x=True)


def _face_temperatures(plate: Plate, lateral_rates: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """Solve the chain of depth cells for each rate of sideways decay: (times, rates)."""
    spacing = plate.thickness_mm / DEPTH_CELLS
    conductance = plate.diffusivity_mm2_s / spacing
    # The two end cells are half as deep, so that their nodes lie on the faces.
    depths = np.full(DEPTH_CELLS + 1, spacing)
    depths[[0, -1]] /= 2
    outflow = np.full(DEPTH_CELLS + 1, 2 * conductance)
    outflow[[0, -1]] = conductance + plate.biot * plate.diffusivity_mm2_s / plate.thickness_mm
    depth_rates, vectors = eigh_tridiagonal(
        outflow / depths, -conductance / np.sqrt(depths[:-1] * depths[1:])
    )
    filmed = 0 if plate.geometry == "reflection" else -1
    couplings = vectors[0] * vectors[filmed] / depths[0]
    rates = np.maximum(lateral_rates[:, None] + depth_rates, 1e-12)
    heated = np.clip(times_s, 0, plate.pulse_s)
    cooled = np.maximum(times_s - plate.pulse_s, 0)
    return np.stack(
        [
            (-np.expm1(-rates * on) / rates * np.exp(-rates * off)) @ couplings
            for on, off in zip(heated, cooled, strict=True)
        ]
    )
