"""Linear estimates of blocks whose cosine coefficients are independent, with known variances."""

import functools
from functools import cached_property

import numpy as np
from scipy import fft, linalg

from proxfold.compressive.sensing.sensor import Sensor

_TINY = 1e-12


def frequencies(side: int) -> np.ndarray:
    """Return the length of the index of each cosine coefficient of a flattened block."""
    return np.hypot(*np.indices((side, side))).ravel()


def natural_spectrum(side: int) -> np.ndarray:
    """Return the variance of each cosine coefficient of a photograph's block, up to a factor.

    It falls as a power of the frequency, and the mean varies far more than anything else.
    """
    spectrum = ((frequencies(side) + 0.5) / side) ** -2.6
    spectrum[0] *= 100
    return spectrum


class LinearEstimator:
    """Estimates x from y = Ax + n, where x has the covariance vC with a factor v for each block.

    Args:
        sensor: A.
        spectrum: The diagonal of C in the cosine basis, of shape (N,).
        ratio: The variance of the sensor's noise over a typical v.
    """

    def __init__(self, sensor: Sensor, spectrum: np.ndarray, ratio: float) -> None:
        rows = cosine_transform(sensor.matrix).astype(np.float64)
        weighted = rows * np.sqrt(spectrum)
        covariance = weighted @ weighted.T + np.diag(ratio * sensor.noise_gains**2)
        del weighted
        triangle = linalg.cholesky(covariance, lower=True, overwrite_a=True, check_finite=False)
        whitener, _ = linalg.lapack.dtrtri(triangle, lower=1, overwrite_c=1)
        rows = linalg.blas.dtrmm(1.0, whitener, rows.T, side=1, lower=1, trans_a=1, overwrite_b=1)
        self._rows, self._whitener = rows.T.astype(np.float32), whitener.T.astype(np.float32)
        self._spectrum, self._ratio = spectrum.astype(np.float32), ratio
        self._noise = sensor.noise_gains[:, None].astype(np.float32) * self._whitener
        self._noise_power = float(np.square(self._noise).sum(axis=0).mean())

    def whiten(self, values: np.ndarray) -> np.ndarray:
        """Decorrelate y, of shape (blocks, M). The other methods take the result."""
        return values @ self._whitener

    def estimate(self, whitened: np.ndarray) -> np.ndarray:
        """Return the linear MMSE estimate CAᵀ(ACAᵀ + R)⁻¹y."""
        return cosine_transform((whitened @ self._rows) * self._spectrum, inverse=True)

    def signal_power(self, whitened: np.ndarray, noise: float) -> np.ndarray:
        """Return the mean square of each block's values, less what the noise explains."""
        return np.maximum(np.square(whitened).mean(axis=1) - noise**2 * self._noise_power, 0)

    def unbiased(self, whitened: np.ndarray) -> np.ndarray:
        """Return the estimate with no coefficient shrunk, which is x plus nearly white noise."""
        return cosine_transform((whitened @ self._rows) * self._unbiasing, inverse=True)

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


def noise_ratio(sensor: Sensor, values: np.ndarray, noise: float) -> float:
    """Return the noise's variance over the factor on ``natural_spectrum`` that fits the image."""
    if not noise:
        return 0.0
    # Weighting by precision keeps a matrix's weakest directions from deciding.
    weights = 1 / sensor.noise_gains
    flat, scaled = sensor.matrix.sum(axis=1) * weights, values * weights
    rest = scaled - np.outer(scaled @ flat / (flat @ flat + _TINY), flat) * (len(flat) > 1)
    power = max(float(np.square(rest).mean()) - noise**2, 0.01 * noise**2)
    expected = natural_spectrum(sensor.side)[1:].mean() * np.square(weights).mean()
    return float(noise**2 * expected / power)


@functools.lru_cache(maxsize=2)
def natural_estimator(sensor: Sensor, ratio: float) -> LinearEstimator:
    """Return the estimator for photographs."""
    return LinearEstimator(sensor, natural_spectrum(sensor.side), ratio)


def linear_mmse(sensor: Sensor, values: np.ndarray, noise: float) -> np.ndarray:
    """Return the best linear estimate of a photograph's blocks, of shape (blocks, N)."""
    estimator = natural_estimator(sensor, noise_ratio(sensor, values, noise))
    return estimator.estimate(estimator.whiten(values))


def cosine_transform(blocks: np.ndarray, inverse: bool = False) -> np.ndarray:
    """Return the orthonormal DCT-II of flattened blocks, or its inverse."""
    side = round(blocks.shape[1] ** 0.5)
    transform = fft.idctn if inverse else fft.dctn
    return transform(blocks.reshape(-1, side, side), axes=(1, 2), norm="ortho").reshape(-1, side**2)
