"""A trained covariance network, applied to measurements."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from proxfold.base.errors import InputError
from proxfold.base.streams import stream
from proxfold.core.cosine import cosine_basis
from proxfold.learning.covariance import initial_weights
from proxfold.learning.covariance_numpy import NUMPY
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

# Added to the log-odds of a stripe. On validation plates it resolves the most pairs while fewer
# than 5% of solid stripes are split, on the peak frame and on all frames.
_STRIPE_OFFSET = -0.6


class Finding(NamedTuple):
    """What the network makes of one measurement.

    Attributes:
        pattern: The probability of a stripe at each pixel.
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
        """Reconstruct measurements that have the same plate and the same number of columns."""
        plate, columns = measurements[0].plate, len(measurements[0].gains)
        width_mm = columns * plate.pixel_mm
        cells = cells_across(width_mm / plate.thickness_mm)
        shots = [self._shots(measurement, cells) for measurement in measurements]
        moments = [moments_of(each, *amplitudes(each, cells)) for each in shots]
        logits, means, variances = self._network.unfold(
            NUMPY, self._weights, stacked(moments, float)
        )
        probabilities = special.expit(logits[:, -1] + (_STRIPE_OFFSET, 0)).swapaxes(1, 2)
        step_mm = width_mm / logits.shape[2]
        return [
            Finding(
                resampled(stripe, columns),
                call_defects(stripe, light, step_mm, max(step_mm, plate.pixel_mm) / 2),
                _residual(moments[i], means[:, i], variances[:, i], len(shots[i].modes)),
            )
            for i, (stripe, light) in enumerate(probabilities)
        ]

    def _shots(self, measurement: Measurement, cells: int) -> Shots:
        """Keep the network's modes. Their scale does not matter, since the noise shares it."""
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
