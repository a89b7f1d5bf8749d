"""Collects what both iterations really hand the denoiser, so that it can be trained on that.

The error of an iterate is not quite white noise of a known level. Its level is only estimated, and
with ordered masks it is mostly the detail that was never measured.
"""

import numpy as np

from proxfold.compressive.ampnet.denoiser import Denoiser
from proxfold.compressive.ampnet.message_passing import message_passing
from proxfold.compressive.ampnet.splitting import annealed_splitting
from proxfold.compressive.crops import detail
from proxfold.compressive.methods import Ampnet
from proxfold.compressive.scan import Scan
from proxfold.compressive.sensing.blocks import grid_of, split
from proxfold.compressive.sensing.masks import transform_sensor
from proxfold.compressive.sensing.patterns import Patterns
from proxfold.compressive.sensing.sensor import Sensor, gaussian_sensor, rows_at

_RATES = (0.06, 0.1, 0.1, 0.17, 0.3, 0.3, 0.5, 0.5)
_BLOCK = 32
_FAMILIES = ("walsh", "walsh", "walsh_cake_cutting", "haar", "fourier")
_ORDERED_SHARE, _NOISY_SHARE = 0.25, 0.3
_KEPT = 5
"""Of each recovery's iterates. More would be much alike."""
_SETTINGS = Ampnet(warm_up=5, iterations=_KEPT, splitting=12)


def rehearsed(clean: np.ndarray, denoiser: Denoiser, random: np.random.Generator) -> np.ndarray:
    """Recover a square through random or ordered masks, and return some of the denoiser's inputs.

    The result has the shape (iterates, side, side, 4): the noisy image, σ, the clean image, and 1
    if the noise is meant to be white.
    """
    seen, ordered = [], random.random() < _ORDERED_SHARE
    white = np.full_like(clean, not ordered)

    def watch(noisy: np.ndarray, sigma: np.ndarray) -> None:
        seen.append(np.stack([noisy, sigma, clean, white], axis=-1, dtype=np.float32))

    rate, side = float(random.choice(_RATES)), len(clean)
    if ordered:
        scan = _scan(clean, _ordered_sensor(side, rate, random), random)
        annealed_splitting(scan, denoiser, _SETTINGS.splitting, watch)
        return random.permutation(seen)[:_KEPT]
    scan = _scan(clean, gaussian_sensor(1, rows_at(rate, _BLOCK), _BLOCK), random)
    message_passing(scan, denoiser, _SETTINGS, watch)
    return np.array(seen[-_KEPT:])


def _ordered_sensor(side: int, rate: float, random: np.random.Generator) -> Sensor:
    """Return a family's coarsest patterns, or some of those and the rest at random."""
    family = str(random.choice(_FAMILIES))
    order = Patterns.at_rate(family, (side, side), 1).indices
    count = round(rate * len(order))
    fixed = count if random.random() < 0.6 else round(count * random.uniform(0.2, 0.7))
    chosen = np.append(order[:fixed], random.permutation(order[fixed:])[: count - fixed])
    return transform_sensor(Patterns.stored(family, (side, side), chosen).multiples("signed"))


def _scan(clean: np.ndarray, sensor: Sensor, random: np.random.Generator) -> Scan:
    values, grid = sensor.forward(split(clean, sensor.block)), grid_of(clean.shape, sensor.block)
    if random.random() > _NOISY_SHARE:
        return Scan(sensor, values, grid)
    level = (detail(clean) + 0.004) * np.exp(random.uniform(-2, 0.7))
    noise = float(level / np.median(sensor.noise_gains))
    values = values + noise * sensor.noise_gains * random.standard_normal(values.shape)
    return Scan(sensor, values.astype(np.float32), grid).with_noise(noise)
