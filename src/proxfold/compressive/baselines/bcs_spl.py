"""BCS-SPL (Mun and Fowler, 2009): projected Landweber iterations with smoothing.

Each iteration is a Wiener filter, a projection onto Ax = y, bivariate shrinkage of the whole
image's wavelet coefficients, and another projection.
"""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from proxfold.base.progress import Progress
from proxfold.compressive.baselines.pyramids import Pyramid, Transform
from proxfold.compressive.methods import Spl
from proxfold.compressive.scan import Scan
from proxfold.compressive.sensing.blocks import padded

_TINY = 1e-12


def bcs_spl(scan: Scan, transform: Transform, settings: Spl) -> np.ndarray:
    """Recover the image."""
    return smoothed_landweber(scan.project, scan.first_image(settings.start), transform, settings)


def smoothed_landweber(
    project: Callable[[np.ndarray], np.ndarray],
    image: np.ndarray,
    transform: Transform,
    settings: Spl,
) -> np.ndarray:
    """Iterate until the change between the two projections settles."""
    levels = max(2, min(settings.levels, int(np.log2(min(image.shape))) - 3))

    def shrunk(image: np.ndarray, count: int) -> np.ndarray:
        pyramid = transform.analyse(padded(image, 2**levels), levels)
        whole = transform.synthesise(bivariate_shrinkage(pyramid, settings.strength, count))
        return project(whole[: image.shape[0], : image.shape[1]])

    last_change, progress = np.inf, Progress()
    for iteration in range(settings.iterations):
        smoothed = project(wiener(image))
        image = shrunk(smoothed, levels - 1)
        change = np.sqrt(np.mean(np.square(image - smoothed)))
        if abs(change - last_change) < settings.tolerance:
            break
        last_change = change
        progress.report(f"iteration {iteration + 1} of at most {settings.iterations}")
    return shrunk(project(wiener(image)), 1)


def wiener(image: np.ndarray) -> np.ndarray:
    """Filter adaptively over 3 × 3 pixels, taking the mean local variance for the noise.

    Unlike ``scipy.signal.wiener``, it mirrors the border and accepts flat regions.
    """
    mean = _box(image)
    variance = _box(image * image) - mean * mean
    noise = max(variance.mean(), _TINY)
    return mean + (1 - noise / np.maximum(variance, noise)) * (image - mean)


def bivariate_shrinkage(pyramid: Pyramid, strength: float, count: int) -> Pyramid:
    """Shrink each coefficient of the finest levels together with its parent (Şendur and Selesnick).

    The gain is max(R − T, 0) / R, with R² = |w|² + |parent|² and T = λ√3 σ² / s, where σ is the
    noise level and s² the local variance of the signal.
    """
    powers = [np.square(np.abs(bands)) for bands in pyramid.levels[: count + 1]]
    noise = np.median(powers[0][-1]) / np.float32(0.6745**2)
    levels = list(pyramid.levels)
    for level in range(count):
        spread = np.sqrt(np.maximum(_box(powers[level]) - noise, _TINY))
        parents = powers[level + 1].repeat(2, axis=1).repeat(2, axis=2)
        radius = np.sqrt(powers[level] + parents + _TINY)
        threshold = strength * 3**0.5 * noise / spread
        levels[level] = levels[level] * np.maximum(1 - threshold / radius, 0)
    return Pyramid(pyramid.coarse, levels)


def _box(values: np.ndarray) -> np.ndarray:
    return ndimage.uniform_filter(values, 3, axes=(-2, -1))
