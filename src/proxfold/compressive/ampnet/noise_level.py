"""The noise level at which the denoiser explains the measurements.

A spectrum alone cannot tell noise from texture, and a denoiser can. Let u be the image plus white
noise of level σ, drawn so that Au = y. The likelihood of σ then rises or falls as

    R = ‖y − A D(u, σ)‖² / (σ² tr A(I − J)Aᵀ)       with J the Jacobian of D

is above or below 1 (Stein's lemma). σ is lowered until R is above.
"""

import math

import numpy as np

from proxfold.compressive.ampnet.tiles import Denoise, in_tiles
from proxfold.compressive.baselines.linear import natural_estimator
from proxfold.compressive.scan import Scan

_WINDOW = 128
_FALL, _LEVELS = 0.7, 8
# With random masks a few steps draw u too smooth, which raises R. These allow for that, and were
# chosen with known noise on photographs outside the test sets.
_EXCESS = 0.17
_FLOOR = 0.33
"""Over the expected error of the linear estimate. Noise below this does no harm either."""
_GRAIN = 0.012
"""A complete scan is left as it is if its noise is below this share of its range."""


def noise_level(scan: Scan, denoise: Denoise, most: float) -> float:
    """Estimate the noise of a scan that is taken to have none, and has at most about this."""
    scan = scan.window(_WINDOW)
    gain, news = float(np.median(scan.sensor.noise_gains)), _innovation(scan)
    # This is near 1 for random masks, in which all detail mixes, and small for ordered ones.
    aliased = min(scan.linear_error / news, 1) ** 2
    floor, threshold = _FLOOR * scan.linear_error, 1 + _EXCESS * aliased
    least = _GRAIN * np.ptp(scan.linear) if scan.sensor.rate == 1 else 0.7 * floor
    trust = np.minimum(gain / scan.sensor.noise_gains, 1).astype(np.float32) ** 2
    random, image = np.random.default_rng(0), scan.linear
    draw = random.standard_normal(image.shape, np.float32)
    sigma = max(scan.linear_error, most * gain, scan.sensor.rate * news)
    steps, ratio, fall = 3 if aliased > 0.5 else 2, None, _FALL
    for level in range(_LEVELS):
        if sigma < least:
            break
        sigmas = np.full_like(image, sigma)
        for view in range(level * steps, (level + 1) * steps):
            # Sharing each draw between two steps gives a Gaussian its exact variance, whatever the
            # step's length (Leimkuhler and Matthews, 2013).
            draw, last = random.standard_normal(image.shape, np.float32), draw
            added = sigma * (draw + last) / math.sqrt(2)
            pull = trust * (scan.values - scan.forward(image))
            pull -= (1 - np.sqrt(1 - trust)) * scan.forward(added)
            noisy = image + added + scan.adjoint(pull)
            image = in_tiles(denoise, noisy, sigmas, view).image
        signs, nudge = random.choice(np.array([-1, 1], "f"), scan.values.shape), 0.1 * sigma
        nudged = in_tiles(denoise, noisy + nudge * scan.adjoint(trust * signs), sigmas, view).image
        removed = max(1 - np.mean(signs * scan.forward(nudged - image)) / nudge, 0.02)
        residual = np.mean(trust * np.square(scan.values - scan.forward(image)))
        ratio, before = residual / (sigma**2 * removed), ratio
        if ratio > threshold:
            # R falls no faster than 1 / σ², which serves if this is the first level.
            slope = 2 if before is None else math.log(before / ratio + 1e-30, fall)
            crossing = sigma * (ratio / threshold) ** (1 / slope)
            return math.sqrt(max(crossing**2 - aliased * floor**2, 0)) / gain
        # Where u settles at once, σ may leap for as long as R is far from 1.
        fall = 0.5 if ratio < 0.75 and aliased < 0.5 else _FALL
        sigma *= fall
    return 0.0


def _innovation(scan: Scan) -> float:
    """Return the root mean square of what the last rows add to those before them."""
    estimator, last = natural_estimator(scan.sensor, 0.0), 3 * scan.sensor.rows // 4
    news = estimator.whiten(scan.values) ** 2 / estimator.whitened_noise(np.ones(scan.sensor.rows))
    return math.sqrt(news[:, last:].mean() + 1e-30)
