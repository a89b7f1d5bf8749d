"""A trained covariance network, applied to measurements."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from proxfold.base.errors import InputError
from proxfold.base.streams import stream
from proxfold.core.cosine import cosine_basis
from proxfold.learning.covnet.layers import initial_weights
from proxfold.learning.covnet.numpy_ops import NUMPY
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal.calls import Calls, call_defects
from proxfold.photothermal.covnet.moments import (
    CELLS_PER_MODE,
    Moments,
    Shots,
    amplitudes,
    cells_across,
    moments_of,
    resampled,
    stacked,
)
from proxfold.photothermal.covnet.network import Network
from proxfold.photothermal.covnet.recipe import PlateRecipe
from proxfold.photothermal.covnet.scope import Situation
from proxfold.photothermal.measurement import Measurement

# The log-odds of a stripe below which a dip counts as a gap. On validation plates these keep both
# the pairs that are missed and the solid stripes that are split furthest within their limits.
_VIDEO_LEVEL, _FRAME_LEVEL = 0.7, 0.2


class Finding(NamedTuple):
    """What the network makes of one measurement.

    Attributes:
        pattern: The probability of a stripe at each pixel, with its odds scaled so that the calls
            are made at 0.5.
        residual: The rms of what the estimated heat leaves of the data, over the noise.
    """

    pattern: np.ndarray
    calls: Calls
    residual: float


class Covnet:
    """A model for a range of plates. It does not check that range; ``reconstruct`` does."""

    def __init__(self, model: ModelFile) -> None:
        self.recipe = PlateRecipe.parse(model.settings, model.source)
        self._network, self._weights = Network(self.recipe.shape), model.weights
        expected = initial_weights(self._network.kernels, stream(0, "weights"))
        if [each.shape for each in expected] != [each.shape for each in model.weights]:
            raise InputError(f"{model.source}: damaged model file, its weights and settings differ")

    def __call__(self, measurements: Sequence[Measurement]) -> list[Finding]:
        """Reconstruct each measurement."""
        return [self._find(measurement) for measurement in measurements]

    def log_odds(self, shots: Shots) -> tuple[np.ndarray, float]:
        """Run the network once. Return (points, 2), of a stripe and of light, and the residual."""
        moments = moments_of(shots, *amplitudes(shots, CELLS_PER_MODE * len(shots.gains)))
        logits, mean, variances = self._network.unfold(
            NUMPY, self._weights, stacked([moments], float)
        )
        return logits[0, -1], _residual(moments, mean[:, 0], variances[:, 0], len(shots.modes))

    def _find(self, measurement: Measurement) -> Finding:
        plate, columns = measurement.plate, len(measurement.gains)
        shots = self.shots(measurement)
        # The physics is the same from either end, but the network's errors are not.
        (ahead, residual), (back, _) = self.log_odds(shots), self.log_odds(shots.mirrored())
        stripe, light = (ahead + back[::-1]).T / 2
        level = _VIDEO_LEVEL if len(measurement.times_s) > 1 else _FRAME_LEVEL
        step_mm = columns * plate.pixel_mm / len(stripe)
        margin_mm = max(step_mm, plate.pixel_mm) / 2
        calls = call_defects(
            special.expit(stripe), special.expit(light), step_mm, margin_mm, special.expit(level)
        )
        return Finding(resampled(special.expit(stripe - level), columns), calls, residual)

    def shots(self, measurement: Measurement) -> Shots:
        """Keep the network's modes. Their scale does not matter, since the noise shares it."""
        plate = measurement.plate
        cells = cells_across(len(measurement.gains) * plate.pixel_mm / plate.thickness_mm)
        noise = max(measurement.noise, _floor(measurement, self.recipe.conditions.snr_db[1]))
        mean_noise = max(noise / np.sqrt(len(measurement.modes)), _fixed_pattern(measurement))
        shots = Shots(measurement.modes, measurement.gains, noise, mean_noise)
        return shots.lowest(cells // CELLS_PER_MODE)


def _floor(measurement: Measurement, snr_db: float) -> float:
    """Return the noise that would give this signal-to-noise ratio."""
    return measurement.noise * 10 ** ((Situation.of(measurement).snr_db - snr_db) / 20)


def _fixed_pattern(measurement: Measurement) -> float:
    """Return the noise in the mean of the shots, which holds all that repeats in every shot."""
    mean = measurement.modes.mean(axis=0, keepdims=True, dtype=float)
    return Measurement(measurement.plate, measurement.times_s, mean, measurement.gains).noise


def _residual(moments: Moments, mean: np.ndarray, variances: np.ndarray, shots: int) -> float:
    basis = cosine_basis(len(moments.mean), len(mean)).astype(float)
    noise, mean_noise = (
        np.maximum(1 - gains**2, 1e-14) for gains in (moments.covariance_gains, moments.mean_gains)
    )
    operator = moments.covariance_gains[:, None] * basis
    precision = np.linalg.inv(operator * variances @ operator.T + np.diag(noise))
    of_variation = noise * np.sum(precision @ moments.covariance * precision, axis=1)
    of_mean = (moments.mean - moments.mean_gains * (basis @ mean)) ** 2 / mean_noise
    return float(np.sqrt(np.mean((shots - 1) * of_variation + of_mean) / shots))
