"""LEFISTA written plainly with NumPy and PyWavelets: the benchmark's peer, the tests' oracle."""

import numpy as np
import pywt


def plain_lefista(
    matrix: np.ndarray, values: np.ndarray, weights: np.ndarray, layers: int
) -> np.ndarray:
    """Follow the poster's listing, on all blocks at once and in single precision."""
    bases, side, _ = weights.shape
    flat = matrix.sum(axis=1)
    mean = (values @ flat / (flat @ flat))[:, None]
    centred = values - mean * flat
    current = previous = np.zeros((len(values), side * side), np.float32)
    t = 1.0
    for _ in range(layers):
        t, last = (1 + (1 + 4 * t * t) ** 0.5) / 2, t
        alpha = (last - 1) / t
        z = (1 + alpha) * current - alpha * previous
        z = (z + (centred - z @ matrix.T) @ matrix).reshape(-1, side, side)
        total = np.zeros_like(z)
        for order, thresholds in enumerate(weights, 1):
            bands = pywt.wavedec2(z, f"db{order}", "periodization", level=2)
            packed, slices = pywt.coeffs_to_array(bands, axes=(1, 2))
            packed -= packed.clip(-thresholds, thresholds)
            bands = pywt.array_to_coeffs(packed, slices, "wavedec2")
            total += pywt.waverec2(bands, f"db{order}", "periodization")
        current, previous = total.reshape(len(values), -1) / bases, current
    return current + (centred - current @ matrix.T) @ matrix + mean
