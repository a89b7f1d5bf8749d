"""``ampnet``: orthogonal message passing with a learned denoiser of the whole image.

    r  = x̃ + K(y − Ax̃)          unbiased linear estimate: the image plus white noise of level σ
    x  = D(r, σ)                 denoise, across the borders of the blocks
    x̃ ← (x − αr) / (1 − α)       take out what D merely copied from r; α is its divergence

σ and α have one value for each block. The first K assumes the spectrum of photographs.
"""

import functools

import numpy as np
from scipy import ndimage

from proxfold.base.progress import Progress
from proxfold.compressive.ampnet.denoiser import Denoiser
from proxfold.compressive.ampnet.tiles import Denoise, in_tiles
from proxfold.compressive.baselines import linear
from proxfold.compressive.methods import Ampnet
from proxfold.compressive.sensing.blocks import BlockSensing, join, split
from proxfold.compressive.sensing.sensor import Sensor
from proxfold.learning.model_file import ModelFile

_LEAST_SIGMA = 1e-6
_CAUTION = 1.02
"""A factor on σ. Too low a σ leaves noise that grows, and too high a one costs little."""


class MessagePassing:
    """Holds a compiled denoiser, and recovers images with it."""

    def __init__(self, model: ModelFile) -> None:
        self._whole = Denoiser.from_file(model)
        self._spectral = self._whole.spectral

    def recover(
        self,
        sensor: Sensor,
        values: np.ndarray,
        grid: tuple[int, int],
        noise: float,
        settings: Ampnet,
    ) -> np.ndarray:
        """Return the blocks, of shape (blocks, N), from y with noise of a known level."""
        sensing, side = BlockSensing.of(sensor.matrix), sensor.side
        ratio = linear.noise_ratio(sensor, values, noise)
        estimator, later = linear.natural_estimator(sensor, ratio), _error_estimator(sensor, ratio)
        denoisers: list[Denoise] = [self._spectral] * settings.warm_up + [
            self._whole
        ] * settings.iterations
        extrinsic, mean = np.zeros((2, len(values), side**2), np.float32)
        progress = Progress()
        for index, denoise in enumerate(denoisers):
            residual = estimator.whiten(values - sensing.forward(extrinsic) if index else values)
            noisy = extrinsic + estimator.unbiased(residual)
            variance = _pooled(estimator.unbiased_variance(residual, noise), grid, sensor)
            sigma = np.sqrt(variance + _LEAST_SIGMA**2).repeat(side, 0).repeat(side, 1)
            result = in_tiles(denoise, join(noisy, grid), _CAUTION * sigma, view=index)
            blocks = split(result.image, side)
            alpha = split(result.divergence, side).mean(axis=1, keepdims=True)
            # α tends to the rate; far above that, the denoiser has misjudged.
            alpha = np.minimum(alpha, min(2 * sensor.rate, 0.9))
            step = (blocks - alpha * noisy) / (1 - alpha) - extrinsic
            extrinsic += step * (settings.damping if index else 1)
            if index >= len(denoisers) - settings.averaged:
                mean += blocks / min(settings.averaged, len(denoisers))
            estimator = later
            progress.report(f"iteration {index + 1} of {len(denoisers)}")
        residual = later.whiten(values - sensing.forward(mean))
        # The part of the residual that the noise does not explain; all of it, without noise.
        share = later.signal_power(residual, noise) / (later.signal_power(residual, 0) + 1e-30)
        mean += share[:, None] * later.estimate(residual)
        trust = _trust(sensor)
        return trust * mean + (1 - trust) * linear.linear_mmse(sensor, values, noise)


@functools.lru_cache(maxsize=2)
def _trust(sensor: Sensor) -> float:
    """Return the result's weight against the linear estimate; near 1 in ordinary use.

    Message passing needs r's noise to be white, so A must see all frequencies about equally. That
    fails for tiny blocks and for matrices such as binning. At the lowest rates, σ also exceeds
    what the denoiser was trained on.
    """
    seen = np.square(linear.cosine_transform(sensor.matrix)).sum(axis=0) / sensor.rate
    return float(1 / (1 + (seen.var() / 0.5) ** 2) / (1 + (0.022 / sensor.rate) ** 3))


@functools.lru_cache(maxsize=2)
def _error_estimator(sensor: Sensor, ratio: float) -> linear.LinearEstimator:
    """Return the estimator for the error of x̃, which is white but for its lowest frequencies.

    D passes the noise there unchanged. Unless K knows, they grow from step to step wherever a
    block has few measurements or the matrix is not random.
    """
    corner = 0.4 * np.sqrt(len(sensor.matrix))
    spectrum = 1 + (corner / (linear.frequencies(sensor.side) + 0.5)) ** 2
    return linear.LinearEstimator(sensor, spectrum, ratio)


def _pooled(variance: np.ndarray, grid: tuple[int, int], sensor: Sensor) -> np.ndarray:
    """Raise each block's variance to the mean over about 32 measurements around it."""
    variance = variance.reshape(grid)
    nearby = ndimage.gaussian_filter(variance, np.sqrt(32 / len(sensor.matrix) / 4 / np.pi))
    return np.maximum(variance, nearby)
