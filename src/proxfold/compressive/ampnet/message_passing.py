"""Orthogonal message passing with a learned denoiser of the whole image, for random masks.

    r  = x̃ + K(y − Ax̃)          unbiased linear estimate: the image plus white noise of level σ
    x  = D(r, σ)                 denoise, across the borders of the blocks
    x̃ ← (x − αr) / (1 − α)       take out what D merely copied from r; α is its divergence

σ and α have one value for each block. The first K assumes the spectrum of photographs.
"""

import functools
from typing import cast

import numpy as np
from scipy import ndimage

from proxfold.base.progress import Progress
from proxfold.compressive.ampnet.denoiser import Denoiser
from proxfold.compressive.ampnet.tiles import Denoise, Watch, in_tiles
from proxfold.compressive.baselines.linear import LinearEstimator, natural_estimator
from proxfold.compressive.methods import Ampnet
from proxfold.compressive.scan import Scan
from proxfold.compressive.sensing.blocks import split
from proxfold.compressive.sensing.sensor import DenseSensor
from proxfold.compressive.sensing.spectrum import frequencies

_LEAST_SIGMA = 1e-6
_CAUTION = 1.02
"""A factor on σ. Too low a σ leaves noise that grows, and too high a one costs little."""


def message_passing(
    scan: Scan, denoiser: Denoiser, settings: Ampnet, watch: Watch | None = None
) -> np.ndarray:
    """Return the image, from a scan with a dense sensor."""
    sensor, values, noise = cast(DenseSensor, scan.sensor), scan.values, scan.noise
    estimator = cast(LinearEstimator, natural_estimator(sensor, scan.ratio))
    later, progress = _error_estimator(sensor, scan.ratio), Progress()
    stages: list[Denoise] = [denoiser.spectral] * settings.warm_up
    stages += [denoiser] * settings.iterations
    extrinsic, mean = np.zeros((2, len(values), sensor.pixels), np.float32)
    for index, denoise in enumerate(stages):
        residual = estimator.whiten(values - sensor.forward(extrinsic) if index else values)
        noisy = extrinsic + estimator.unbiased(residual)
        variance = _pooled(estimator.unbiased_variance(residual, noise), scan)
        sigma = _CAUTION * np.sqrt(variance + _LEAST_SIGMA**2)
        sigma = sigma.repeat(sensor.block[0], 0).repeat(sensor.block[1], 1)
        if watch:
            watch(scan.joined(noisy), sigma)
        result = in_tiles(denoise, scan.joined(noisy), sigma, view=index)
        blocks = split(result.image, sensor.block)
        alpha = split(result.divergence, sensor.block).mean(axis=1, keepdims=True)
        # α tends to the rate; far above that, the denoiser has misjudged.
        alpha = np.minimum(_taken_out(sensor.rate) * alpha, min(2 * sensor.rate, 0.9))
        step = (blocks - alpha * noisy) / (1 - alpha) - extrinsic
        extrinsic += step * (settings.damping if index else 1)
        if index >= len(stages) - settings.averaged:
            mean += blocks / min(settings.averaged, len(stages))
        estimator = later
        progress.report(f"iteration {index + 1} of {len(stages)}")
    residual = later.whiten(values - sensor.forward(mean))
    # The part of the residual that the noise does not explain; all of it, without noise.
    share = later.signal_power(residual, noise) / (later.signal_power(residual, 0) + 1e-30)
    return scan.joined(mean + share[:, None] * later.estimate(residual))


def _taken_out(rate: float) -> float:
    """Return the share of the predicted divergence that did best on validation photographs."""
    return min(0.8 + 0.4 * rate, 1)


@functools.lru_cache(maxsize=2)
def _error_estimator(sensor: DenseSensor, ratio: float) -> LinearEstimator:
    """Return the estimator for the error of x̃, which is white but for its lowest frequencies.

    D passes the noise there unchanged. Unless K knows, they grow from step to step wherever a
    block has few measurements.
    """
    spectrum = 1 + (0.4 * np.sqrt(sensor.rows) / (frequencies(sensor.block) + 0.5)) ** 2
    return LinearEstimator(sensor, spectrum, ratio)


def _pooled(variance: np.ndarray, scan: Scan) -> np.ndarray:
    """Raise each block's variance to the mean over about 32 measurements around it."""
    variance = variance.reshape(scan.grid)
    nearby = ndimage.gaussian_filter(variance, np.sqrt(32 / scan.sensor.rows / 4 / np.pi))
    return np.maximum(variance, nearby)
