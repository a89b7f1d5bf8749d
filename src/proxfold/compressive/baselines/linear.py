"""Linear estimates of blocks whose cosine coefficients are independent, with known variances."""

import functools
from functools import cached_property

import numpy as np
from scipy import linalg

from proxfold.compressive.sensing.sensor import DenseSensor, Sensor, TransformSensor
from proxfold.compressive.sensing.spectrum import cosine_transform, frequencies, natural_spectrum

_TINY = 1e-12
_WIDE = 16
"""Waves of more pixels than this are beyond the view of a denoiser."""
_MOST_STEPS = 200
_TOLERANCE = 1e-6
"""Of what the next step may still gain, over what is minimised."""


class LinearEstimator:
    """Estimates x from y = Ax + n, where x has the covariance vC with a factor v for each block.

    Args:
        sensor: A.
        spectrum: The diagonal of C in the cosine basis, of shape (N,).
        ratio: The variance of the sensor's noise over a typical v.
    """

    def __init__(self, sensor: DenseSensor, spectrum: np.ndarray, ratio: float) -> None:
        rows = cosine_transform(sensor.matrix, sensor.block).astype(np.float64)
        weighted = rows * np.sqrt(spectrum)
        covariance = weighted @ weighted.T + np.diag(ratio * sensor.noise_gains**2)
        del weighted
        triangle = linalg.cholesky(covariance, lower=True, overwrite_a=True, check_finite=False)
        whitener, _ = linalg.lapack.dtrtri(triangle, lower=1, overwrite_c=1)
        rows = linalg.blas.dtrmm(1.0, whitener, rows.T, side=1, lower=1, trans_a=1, overwrite_b=1)
        self._rows, self._whitener = rows.T.astype(np.float32), whitener.T.astype(np.float32)
        self._spectrum, self._ratio = spectrum.astype(np.float32), ratio
        self._block = sensor.block
        self._noise = sensor.noise_gains[:, None].astype(np.float32) * self._whitener
        self._noise_power = float(np.square(self._noise).sum(axis=0).mean())

    def whiten(self, values: np.ndarray) -> np.ndarray:
        """Decorrelate y, of shape (blocks, M). The other methods take the result."""
        return values @ self._whitener

    def estimate(self, whitened: np.ndarray) -> np.ndarray:
        """Return the linear MMSE estimate CAᵀ(ACAᵀ + R)⁻¹y."""
        return cosine_transform((whitened @ self._rows) * self._spectrum, self._block, inverse=True)

    def solve(self, values: np.ndarray, used: int) -> tuple[np.ndarray, float]:
        """Return the estimate from the first so many rows, and the mean v."""
        whitened = self.whiten(values)
        # The whitening is triangular, so its first values depend on the first rows alone.
        whitened[:, used:] = 0
        return self.estimate(whitened), float(np.square(whitened[:, :used]).mean())

    def whitened_noise(self, gains: np.ndarray) -> np.ndarray:
        """Return the variance that noise of these levels has in each whitened value."""
        return np.square(gains) @ np.square(self._whitener)

    def signal_power(self, whitened: np.ndarray, noise: float) -> np.ndarray:
        """Return the mean square of each block's values, less what the noise explains."""
        return np.maximum(np.square(whitened).mean(axis=1) - noise**2 * self._noise_power, 0)

    def unbiased(self, whitened: np.ndarray) -> np.ndarray:
        """Return the estimate with no coefficient shrunk, which is x plus nearly white noise."""
        return cosine_transform((whitened @ self._rows) * self._unbiasing, self._block, True)

    def unbiased_variance(self, whitened: np.ndarray, noise: float) -> np.ndarray:
        """Return the variance of that noise in each block."""
        from_signal, from_noise = self._error_factors
        return from_signal * self.signal_power(whitened, noise) + from_noise * noise**2

    @cached_property
    def _information(self) -> np.ndarray:
        return np.einsum("mn,mn->n", self._rows, self._rows, dtype=np.float64)

    @cached_property
    def _unbiasing(self) -> np.ndarray:
        # A matrix that is not random may miss a coefficient, which no factor can then restore.
        least = np.minimum(0.3 * self._information.mean(), 1 / self._spectrum)
        return (1 / np.maximum(self._information, least)).astype(np.float32)

    @cached_property
    def _error_factors(self) -> tuple[float, float]:
        factor, spectrum = self._unbiasing.astype(np.float64), self._spectrum
        total = np.mean(spectrum + self._information * factor * (factor - 2 * spectrum))
        passed = self._noise @ (self._rows * self._unbiasing) if self._ratio else np.zeros((1, 1))
        from_noise = float(np.square(passed).sum(axis=0).mean())
        signal_share = max(1 - self._ratio * self._noise_power, _TINY)
        return max(float(total) - self._ratio * from_noise, 0) / signal_share, from_noise


class IterativeEstimator:
    """The same estimate through fast transforms, by conjugate gradients on all coefficients.

    It minimises xᵀC⁻¹x + (y − Ax)ᵀR⁻¹(y − Ax), and holds those fixed that have no noise. Where the
    coarsest are measured, that takes a tenth of the steps that solving for (ACAᵀ + R)⁻¹y would.
    """

    def __init__(self, sensor: TransformSensor, spectrum: np.ndarray, ratio: float) -> None:
        self._sensor, self._spectrum = sensor, spectrum
        self._noise = ratio * sensor.noise_gains**2
        self._diagonal = sensor.basis.variances(spectrum)[sensor.indices] + self._noise
        self._precisions = sensor.basis.variances(1 / spectrum)

    def whiten(self, values: np.ndarray) -> np.ndarray:
        """Scale y to equal variances. Such coefficients are nearly uncorrelated already."""
        return values / np.sqrt(self._diagonal)

    def whitened_noise(self, gains: np.ndarray) -> np.ndarray:
        """Return the variance that noise of these levels has in each whitened value."""
        return np.square(gains) / self._diagonal

    def solve(self, values: np.ndarray, used: int) -> tuple[np.ndarray, float]:
        """Return the estimate from the first so many rows, and the mean v."""
        basis, measured, noise = self._sensor.basis, self._sensor.indices[:used], self._noise[:used]
        weights, coefficients = np.zeros(basis.size), np.zeros((len(values), basis.size))
        coefficients[:, measured] = values[:, :used] * (1 - noise / self._diagonal[:used])
        weights[measured] = np.divide(1, noise, out=np.zeros(used), where=noise > 0)
        scaling = 1 / (self._precisions + weights)
        scaling[measured[noise == 0]] = 0
        misfit = np.zeros_like(coefficients)
        misfit[:, measured] = values[:, :used] - coefficients[:, measured]
        residual = weights * misfit - (pull := self._times_precision(coefficients))
        energy = np.vdot(coefficients, pull) + np.vdot(misfit, weights * misfit)
        direction = scaling * residual
        size = np.vdot(residual, direction)
        for _ in range(_MOST_STEPS):
            if size <= _TOLERANCE * abs(energy):
                break
            change = self._times_precision(direction) + weights * direction
            step = size / np.vdot(direction, change)
            coefficients += step * direction
            residual -= step * change
            energy -= step * size
            size, previous = np.vdot(residual, scaling * residual), size
            direction = scaling * residual + size / previous * direction
        return basis.synthesise(coefficients).astype(np.float32), abs(energy) / (len(values) * used)

    def _times_precision(self, coefficients: np.ndarray) -> np.ndarray:
        basis = self._sensor.basis
        spectra = cosine_transform(basis.synthesise(coefficients), basis.shape) / self._spectrum
        return basis.analyse(cosine_transform(spectra, basis.shape, inverse=True))


@functools.lru_cache(maxsize=3)
def natural_estimator(sensor: Sensor, ratio: float) -> LinearEstimator | IterativeEstimator:
    """Return the estimator for photographs."""
    if isinstance(sensor, TransformSensor):
        return IterativeEstimator(sensor, natural_spectrum(sensor.block), ratio)
    return LinearEstimator(sensor, natural_spectrum(sensor.block), ratio)


@functools.lru_cache(maxsize=4)
def unit_error(sensor: Sensor, ratio: float) -> tuple[float, float]:
    """Return the estimate's root mean square error for v = 1, and the share of it that is wide.

    Both are measured on blocks drawn from the prior.
    """
    random, count = np.random.default_rng(0), -(-4096 // sensor.pixels)
    spread = np.sqrt(natural_spectrum(sensor.block))
    spectra = spread * random.standard_normal((count, sensor.pixels))
    spectra[:, 0] = 0
    blocks = cosine_transform(spectra, sensor.block, inverse=True).astype(np.float32)
    noise = np.sqrt(ratio) * sensor.noise_gains * random.standard_normal((count, sensor.rows))
    values = sensor.forward(blocks) + noise.astype(np.float32)
    errors = natural_estimator(sensor, ratio).solve(values, sensor.rows)[0] - blocks
    powers = np.square(cosine_transform(errors - errors.mean(), sensor.block)).mean(axis=0)
    wide = frequencies(sensor.block) < 2 * np.sqrt(sensor.pixels) / _WIDE
    return float(np.sqrt(powers.mean())), float(powers[wide].sum() / (powers.sum() + _TINY))
