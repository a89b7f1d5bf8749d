"""The absorbed heat, deblurred by a linear filter as far as the noise allows."""

from dataclasses import dataclass, field, replace

import numpy as np

from proxfold.inspection.cells import Cells
from proxfold.inspection.spectra import Spectra

# In thicknesses. A finer map would show the single lines of a scan, and not what they light.
SHARPEST, _SOFTEST, _STEPS = 0.24, 1.2, 24
# The noise that a map may have, as a share of the heat on dimly lit metal.
_NOISE_SHARE = 0.025
# The model's own error is amplified like the noise.
_MOST_AMPLIFICATION = 300
# The light is scanned if the mean of the shots lies this share below their peak.
_SCANNED = 0.3
_SILENT_GAIN, _LIT_SHARE, _SIGNIFICANCE = 1e-5, 0.03, 5


@dataclass(frozen=True, eq=False)
class HeatMap:
    """One statistic of the shots' heat in each cell, proportional to the absorption there.

    Attributes:
        sigma_mm: Of the blur that remains.
        noise: In one cell.
        steady: Flags the cells whose heat does not come from the scan.
    """

    cells: Cells
    values: np.ndarray
    sigma_mm: float
    noise: float
    steady: np.ndarray = field(default_factory=lambda: np.zeros((1, 1), bool))

    @property
    def lit(self) -> np.ndarray:
        """Flags the cells with enough heat to be compared."""
        least = max(_LIT_SHARE * self.values.max(), _SIGNIFICANCE * self.noise)
        return (self.values > least) & ~self.steady

    def slopes(self, values: np.ndarray) -> np.ndarray:
        """Return the change over one sigma, down and across: (2, ..., down, across)."""
        steps = self.cells.step_mm / self.sigma_mm
        return np.stack(
            [
                np.gradient(values, step, axis=axis) if values.shape[axis] > 1 else 0 * values
                for axis, step in zip((-2, -1), steps, strict=True)
            ]
        )


def mean_heat(spectra: Spectra) -> HeatMap:
    """Return the mean over the shots, which is even where a scan is."""
    mean, silent = spectra.modes.mean(axis=0, keepdims=True), spectra.gains < _SILENT_GAIN
    # A camera's fixed pattern does not average out.
    fixed = np.sqrt(np.sum(mean[0, silent] ** 2) / max(silent.sum(), 1))
    return _deblurred(spectra, mean, max(spectra.noise / np.sqrt(len(spectra.modes)), fixed))[0]


def peak_heat(spectra: Spectra) -> tuple[HeatMap, np.ndarray]:
    """Return the largest heat of any shot, which is even however often a place was lit.

    Also flags the crests: the cells on which that shot's light was centred.
    """
    heat, shots = _deblurred(spectra, spectra.modes, spectra.noise)
    # An offset or stray light is the same in every shot, and a scan's light is not.
    changes = 1 - shots.mean(axis=0) / np.maximum(heat.values, heat.noise)
    usual = np.median(changes[heat.values >= min(heat.values.max() / 2, heat.values.max())])
    if usual > _SCANNED:
        heat = replace(heat, steady=changes < usual / 3)
    around = spectra.cells.nearby(shots, heat.sigma_mm)
    crests = (shots > 0.97 * around - 2 * heat.noise) & (shots > 0.8 * heat.values)
    return heat, crests.any(axis=0) & heat.lit


def _deblurred(spectra: Spectra, modes: np.ndarray, noise: float) -> tuple[HeatMap, np.ndarray]:
    """Return the largest of some images in each cell, and the images."""
    cells, plate = spectra.cells, spectra.cells.plate
    sigmas = np.geomspace(SHARPEST, _SOFTEST, _STEPS) * plate.spread_mm
    sigmas = np.maximum(sigmas, plate.pixel_mm)
    inverses = [cells.blur(sigma) / np.maximum(spectra.gains, 1e-30) for sigma in sigmas]
    noises = [noise * np.sqrt(np.mean(inverse**2)) for inverse in inverses]
    stable = [n for n, inverse in enumerate(inverses) if inverse.max() < _MOST_AMPLIFICATION]
    coarse = cells.values_of(modes * inverses[-1].astype(np.float32)).max(axis=0)
    dim = np.quantile(coarse[coarse >= min(0.1 * coarse.max(), coarse.max())], 0.25)
    best = next((n for n in stable if noises[n] < _NOISE_SHARE * dim), -1)
    images = cells.values_of(modes * inverses[best].astype(np.float32))
    return HeatMap(cells, images.max(axis=0).astype(float), sigmas[best], noises[best]), images
