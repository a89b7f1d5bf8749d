"""A trained covariance network, applied to measurements."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from proxfold.core.cosine import cosine_basis
from proxfold.learning.covnet.layers import weight_shapes
from proxfold.learning.covnet.numpy_ops import NUMPY
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal.calls import DEFAULT_CONTRAST, Beliefs, Calls, Strength, call_defects
from proxfold.photothermal.covnet.moments import (
    CELLS_PER_MODE,
    POINTS_PER_CELL,
    Moments,
    ShotModes,
    amplitudes,
    cells_across,
    moments_of,
    resampled,
    stacked,
)
from proxfold.photothermal.covnet.network import Network, contrast_distribution
from proxfold.photothermal.covnet.patches import with_whole_patches
from proxfold.photothermal.covnet.recipe import PlateRecipe
from proxfold.photothermal.covnet.scope import Regime
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.windows import Cuts, windows

# The log-odds of a stripe below which a dip counts as a gap. On validation plates these keep both
# the pairs that are missed and the solid stripes that are split furthest within their limits.
# They are for one frame and for video, in networks without and with contrasts.
_LEVELS = ((0.2, 0.7), (-0.3, 1.5))
# A gap in a faint or a dark stripe is far harder to see, and must be surer.
_FAINT_LEVEL, _BLACK = -0.8, 3.0
_NO_LIGHT = -8.0
CUTS = Cuts(width=32, margin=4, blend=2)
# Sound metal may absorb a twentieth of what a defect elsewhere does, which is 26 dB less.
_DIMMEST_DB = 36


class Finding(NamedTuple):
    """What the network makes of one measurement.

    Attributes:
        pattern: The probability of a defect at each pixel, with its odds scaled so that the calls
            are made at 0.5.
        residual: The rms of what the estimated heat leaves of the data, over the noise.
        absorption: At each pixel, with sound metal at 1 and NaN where no light fell. None if the
            model estimates no contrast.
    """

    pattern: np.ndarray
    calls: Calls
    residual: float
    absorption: np.ndarray | None


class Covnet:
    """A model for a range of plates. It does not check that range; ``reconstruct`` does."""

    def __init__(self, model: ModelFile) -> None:
        self.recipe = PlateRecipe.parse(model.settings, model.source)
        self._network = Network(self.recipe.shape)
        self._weights = model.weights_like(weight_shapes(self._network.kernels))

    def __call__(
        self, measurements: Sequence[Measurement], contrast: float = DEFAULT_CONTRAST
    ) -> list[Finding]:
        """Reconstruct each measurement, and call what has this contrast to sound metal."""
        return [self._find(measurement, contrast) for measurement in measurements]

    def log_odds(self, shots: ShotModes) -> tuple[np.ndarray, float]:
        """Run the network once. Return its outputs, (points, outputs), and the residual."""
        sizes = amplitudes(shots, CELLS_PER_MODE * len(shots.gains))
        moments = moments_of(shots, *sizes, self.recipe.conditions.shots[1])
        logits, _, variances = self._network.unfold(NUMPY, self._weights, stacked([moments], float))
        return logits[0, -1], _residual(moments, variances[:, 0])

    def beliefs(self, measurement: Measurement) -> tuple[Beliefs, float]:
        """Return the probabilities across a plate of any width, and the residual."""
        columns = len(measurement.gains)
        points = POINTS_PER_CELL * cells_across(measurement.width)
        places = (np.arange(points) + 0.5) * columns / points
        total, trusted, residuals = np.zeros((points, self._network.outputs)), np.zeros(points), []
        for window, part, trust in windows(measurement, CUTS):
            logits = np.full((1, self._network.outputs), _NO_LIGHT)
            if window is measurement or self._is_lit(window, measurement):
                logits, residual = self._from_both_ends(window)
                residuals.append(residual)
            inside = places - part.start
            weights = np.interp(inside, np.arange(len(trust)) + 0.5, trust)
            own = (np.arange(len(logits)) + 0.5) * len(trust) / len(logits)
            total += (weights * [np.interp(inside, own, each) for each in logits.T]).T
            trusted += weights
        beliefs = with_whole_patches(_beliefs(total / trusted[:, None]))
        return beliefs, max(residuals, default=np.nan)

    def _is_lit(self, window: Measurement, whole: Measurement) -> bool:
        """Whether a window holds enough heat of its own, and not only noise or stray heat."""
        snr_db, whole_snr_db = (Regime.of(each).snr_db for each in (window, whole))
        return snr_db >= max(self.recipe.conditions.snr_db[0] - 3, whole_snr_db - _DIMMEST_DB)

    def _from_both_ends(self, measurement: Measurement) -> tuple[np.ndarray, float]:
        """The physics is the same from either end, but the network's errors are not."""
        shots = self.shots(measurement)
        (ahead, residual), (back, _) = self.log_odds(shots), self.log_odds(shots.mirrored())
        return (ahead + back[::-1]) / 2, residual

    def _find(self, measurement: Measurement, contrast: float) -> Finding:
        plate, columns = measurement.plate, len(measurement.gains)
        beliefs, residual = self.beliefs(measurement)
        level = _level(beliefs, len(measurement.times_s) > 1)
        step_mm = columns * plate.pixel_mm / len(beliefs.light)
        margin_mm = max(step_mm, plate.pixel_mm) / 2
        calls = call_defects(beliefs, step_mm, margin_mm, special.expit(level), contrast)
        stripe = special.expit(special.logit(np.maximum(beliefs.more, beliefs.less)) - level)
        pattern = resampled(stripe * beliefs.reaches(contrast), columns)
        return Finding(pattern, calls, residual, _absorption(beliefs, columns))

    def shots(self, measurement: Measurement) -> ShotModes:
        """Keep the network's modes. Their scale does not matter, since the noise shares it."""
        cells = cells_across(measurement.width)
        noise = max(measurement.noise, _floor(measurement, self.recipe.conditions.snr_db[1]))
        count = min(len(measurement.modes), self.recipe.conditions.shots[1])
        mean_noise = max(noise / np.sqrt(count), _fixed_pattern(measurement))
        shots = ShotModes(measurement.modes, measurement.gains, noise, mean_noise)
        return shots.lowest(cells // CELLS_PER_MODE)


def _beliefs(logits: np.ndarray) -> Beliefs:
    more, light, *others = special.expit(logits.T)
    if not others:
        return Beliefs(more, np.zeros_like(more), light)
    return Beliefs(more, others[0], light, Strength(*contrast_distribution(NUMPY, logits)))


def _level(beliefs: Beliefs, video: bool) -> np.ndarray:
    """Return at each point the log-odds below which a dip parts two stripes."""
    black = beliefs.reaches(_BLACK) * (beliefs.more >= beliefs.less)
    return black * _LEVELS[beliefs.strength is not None][video] + (1 - black) * _FAINT_LEVEL


def _absorption(beliefs: Beliefs, columns: int) -> np.ndarray | None:
    if beliefs.strength is None:
        return None
    absorption = beliefs.strength.quantile(0.5) ** (beliefs.more - beliefs.less)
    return resampled(np.where(beliefs.light < 0.5, np.nan, absorption), columns)


def _floor(measurement: Measurement, snr_db: float) -> float:
    """Return the noise that would give this signal-to-noise ratio."""
    return measurement.noise * 10 ** ((Regime.of(measurement).snr_db - snr_db) / 20)


def _fixed_pattern(measurement: Measurement) -> float:
    """Return the noise in the mean of the shots, which holds all that repeats in every shot."""
    mean = measurement.modes.mean(axis=0, keepdims=True, dtype=float)
    return Measurement(measurement.plate, measurement.times_s, mean, measurement.gains).noise


def _residual(moments: Moments, variances: np.ndarray) -> float:
    """Return what the last solve leaves of the shots about their mean, as rms over the noise."""
    gains = moments.covariance_gains
    operator = gains[:, None] * cosine_basis(len(gains), len(variances))
    noise = np.maximum(1 - gains**2, 1e-14)
    precision = np.linalg.inv(operator * variances @ operator.T + np.diag(noise))
    left = noise * np.sum(precision @ moments.covariance * precision, axis=1)
    return float(np.sqrt(left.mean()))
