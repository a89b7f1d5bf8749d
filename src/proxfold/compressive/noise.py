"""What the spectrum of the measurements, and any redundant ones, say about their noise.

Whitened for the spectrum of photographs, an image has the same power in every value, whereas noise
has a power q that grows towards the finest. So the values' variance is fitted by v·q^γ + σ²q, where
each block has its own v, and γ allows for a spectrum that is steeper or flatter than usual.
"""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from proxfold.compressive.baselines.linear import natural_estimator
from proxfold.compressive.sensing.sensor import Sensor

_SLOPES = np.linspace(-0.6, 0.3, 7)
_SHARES = np.append(0, np.geomspace(1e-4, 1.3, 56))
"""The trial values of σ², as shares of the most that the values allow."""
_BINS, _BLOCKS = 48, 64
_DISPROOF = 4.0
"""A fall of the log-likelihood that chance gives about once in 200 times."""


class Noise(NamedTuple):
    """The noise of the readings.

    Attributes:
        level: Its root mean square.
        most: The most that the spectrum of the readings allows.
        measured: The level is that of redundant readings, and rests on no prior.
        sensor: With the gains of photon noise, if that fits better than noise of one level.
    """

    level: float
    most: float
    measured: bool
    sensor: Sensor


class _Fit(NamedTuple):
    likelihood: float
    variance: float
    most: float


def estimate_noise(sensor: Sensor, readings: np.ndarray, light: np.ndarray) -> Noise:
    """Estimate the noise of readings of shape (blocks, masks), whose masks passed this light."""
    readings = readings[:: -(-len(readings) // _BLOCKS)]
    values, readout = sensor.readout.values(readings), sensor.readout
    best, shape = _fit(sensor, values, sensor.noise_gains), np.ones(len(light))
    # Photon noise grows with the light, or for signed masks with their area.
    shares = np.maximum(light, 0) if np.mean(light < 0) < 0.1 else readout.energies
    if np.ptp(np.percentile(shares, [10, 90])) > np.median(shares):
        shares = (shares + 0.05 * np.median(shares) + 1e-4 * shares.mean()) / shares.mean()
        photons = _fit(sensor, values, gains := readout.noise_gains(shares))
        if photons.likelihood > best.likelihood + _DISPROOF:
            best, shape, sensor = photons, shares, dataclasses.replace(sensor, noise_gains=gains)
    redundant = len(readings) * readout.redundant
    direct = np.sum(np.square(readout.leftover(readings)) / shape) / max(redundant, 1)
    # A lamp's flicker shows in the sums of pairs, but cancels in their differences.
    measured = bool(redundant >= 16 and direct <= 2 * best.most)
    level = math.sqrt(direct if measured else best.variance)
    rounding = level < 1e-6 * np.sqrt(np.mean(readings**2))
    return Noise(0.0 if rounding else level, math.sqrt(best.most), measured, sensor)


def noise_ratio(sensor: Sensor, values: np.ndarray, noise: float) -> float:
    """Return the noise's variance over the v that fits the image, to a power of √2.

    The rounding lets similar channels share one estimator.
    """
    if not noise:
        return 0.0
    estimator = natural_estimator(sensor, 0.0)
    whitened = estimator.whiten(values[:: -(-len(values) // _BLOCKS)])
    noisy = noise**2 * estimator.whitened_noise(sensor.noise_gains)
    power = _strengths(np.square(whitened, dtype=float).mean(axis=0), np.ones(1), noisy, 1, 40)
    return float(2 ** (round(2 * np.log2(noise**2 / max(power[0], 1e-3 * noisy.min()))) / 2))


def _fit(sensor: Sensor, values: np.ndarray, gains: np.ndarray) -> _Fit:
    """Return the best log-likelihood, its σ² unless 0 is possible too, and the most possible."""
    estimator = natural_estimator(sensor, 0.0)
    noisy, fineness = (estimator.whitened_noise(g) for g in (gains, np.ones_like(gains)))
    order, edges = np.argsort(noisy), np.unique(np.linspace(0, len(noisy), _BINS + 1).astype(int))
    counts = np.diff(edges)

    def binned(rows: np.ndarray) -> np.ndarray:
        return np.add.reduceat(rows[..., order], edges[:-1], axis=-1) / counts

    powers = binned(np.square(estimator.whiten(values), dtype=float))
    if sensor.rows < _BINS:  # Too few to tell each block's own v.
        powers, counts = powers.mean(axis=0, keepdims=True), counts * len(powers)
    if not powers.any():
        return _Fit(0.0, 0.0, 0.0)
    powers += 1e-12 * powers.mean()
    variances = _SHARES * np.median((powers.mean(axis=0) / binned(noisy))[len(counts) // 2 :])
    noises, likelihoods = variances[:, None, None] * binned(noisy), []
    for slope in _SLOPES:
        shape = binned((fineness / np.median(fineness)) ** slope)
        total = _strengths(powers, shape, noises, counts, 12) * shape + noises
        likelihoods.append(-0.5 * ((np.log(total) + powers / total) @ counts).sum(axis=1))
    profile = np.max(likelihoods, axis=0)
    possible = variances[profile >= profile.max() - _DISPROOF]
    return _Fit(profile.max(), variances[profile.argmax()] if possible[0] else 0.0, possible[-1])


def _strengths(
    powers: np.ndarray, shape: np.ndarray, noises: np.ndarray, counts: np.ndarray | int, steps: int
) -> np.ndarray:
    """Return the most likely v for powers whose mean is v · shape + noises, along the last axis."""
    strengths = (powers / shape).mean(axis=-1, keepdims=True) + 1e-300
    for _ in range(steps):
        total = strengths * shape + noises
        weights = counts * shape / total
        growth = (weights * powers / total).sum(-1, keepdims=True) / weights.sum(-1, keepdims=True)
        strengths = strengths * growth
    return strengths
