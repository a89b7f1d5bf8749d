"""Annealed splitting: ADMM with the learned denoiser, which is stable for all masks.

    d  = D(x + β(x − x₋) + Aᵀλ + σz, σ)      denoise, at a level σ that falls
    λ₊ = w · (y − Ad + λ)                    w = σ² / (σ² + noise²) for each row
    x₊ = d + Aᵀ(λ₊ − λ)                      without noise, the nearest image with Ax = y

Unlike message passing it never amplifies the residual. The denoiser expects white noise, and Aᵀλ
has none where nothing was measured, so z adds noise there. The mean of the later x is returned.
"""

import math

import numpy as np
from scipy import ndimage

from proxfold.base.progress import Progress
from proxfold.compressive.ampnet.tiles import Denoise, Watch, in_tiles
from proxfold.compressive.scan import Scan

# These were chosen on Walsh patterns and on photographs outside the test sets.
_FIRST_SIGMA, _LAST_SIGMA = 2.2, 0.5
"""Over the expected error of the linear estimate, less its wide part, which no denoiser mends."""
_CAUTION = 1.15
"""A factor on the noise."""
_MOMENTUM = 0.3
_INJECTED = 1.3
_AVERAGED_SHARE = 0.7


def annealed_splitting(
    scan: Scan, denoise: Denoise, steps: int, watch: Watch | None = None
) -> np.ndarray:
    """Return the image, starting from its linear estimate."""
    image = previous = scan.linear
    dual, lifted, mean = np.zeros_like(scan.values), np.zeros_like(image), np.zeros_like(image)
    levels = (
        scan.linear_error
        * (1 - scan.wide_share) ** 1.5
        * np.geomspace(_FIRST_SIGMA, _LAST_SIGMA, steps)
    )
    random, progress = np.random.default_rng(0), Progress()
    averaged = math.ceil(_AVERAGED_SHARE * steps)
    for index, level in enumerate(levels):
        sigma = math.hypot(level, _CAUTION * scan.typical_noise)
        trust = scan.trust(sigma)
        # Each draw is used with both signs, so that its trace cancels in the mean.
        if index % 2 == 0:
            added = _unmeasured_noise(scan, trust, random)
        amount = math.sqrt(max((_INJECTED * sigma) ** 2 - float(np.mean(lifted**2)), 0))
        noisy = image + _MOMENTUM * (image - previous) + lifted + (-1) ** index * amount * added
        sigmas = np.full_like(noisy, sigma)
        if watch:
            watch(noisy, sigmas)
        denoised = in_tiles(denoise, noisy, sigmas, index).image
        dual = trust * (scan.values - scan.forward(denoised) + dual)
        before, lifted = lifted, scan.adjoint(dual)
        image, previous = denoised + lifted - before, image
        if index >= steps - averaged:
            mean += image / averaged
        progress.report(f"iteration {index + 1} of {steps}")
    return mean


def _unmeasured_noise(scan: Scan, trust: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Draw noise outside the rows of A, without the coarse part that the denoiser would pass."""
    noise = random.standard_normal(scan.linear.shape, np.float32)
    noise -= scan.adjoint(np.minimum(2 * trust, 1) * scan.forward(noise))
    return noise - 1.3 * ndimage.gaussian_filter(noise, 1)
