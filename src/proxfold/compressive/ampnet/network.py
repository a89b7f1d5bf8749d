"""``ampnet``: one learned denoiser, in whichever of two iterations proves better for the masks.

Annealed splitting serves all masks. Message passing is quicker on blocks with random masks, and
diverges with others. No measurement need show that, since it happens in what the masks do not
see. So both iterations first recover a known photograph through the same masks.
"""

import functools
from importlib import metadata
from pathlib import Path

import numpy as np
from PIL import Image

from proxfold.compressive.ampnet.denoiser import Denoiser
from proxfold.compressive.ampnet.message_passing import message_passing
from proxfold.compressive.ampnet.splitting import annealed_splitting
from proxfold.compressive.methods import Ampnet
from proxfold.compressive.scan import Scan
from proxfold.compressive.sensing.blocks import grid_of, split
from proxfold.compressive.sensing.sensor import DenseSensor
from proxfold.learning.model_file import ModelFile

_TRIAL_SIDE = 64
_TRIAL_MARGIN = 1.26
"""Message passing may have this many times the squared error in the trial, which is 1 dB.

On larger images it wins that back, by giving each block its own σ.
"""
_LEAST_RATE = 0.022
"""Below this, only shapes wider than the denoiser's view are left, so the linear estimate leads."""
_HEDGE = 0.2
"""With noise, this share of a small change from the linear estimate is withheld.

On average that costs nothing, and it lifts the images on which the denoiser is wrong. More is
withheld where the masks miss wide shapes.
"""
_FARTHEST = 2.0
"""A better estimate lies about as far from the linear one as that is wrong, not this many times."""


def ampnet(scan: Scan, denoiser: Denoiser, settings: Ampnet) -> np.ndarray:
    """Return the image."""
    weight = 1 / (1 + (_LEAST_RATE / max(scan.useful_rate, 1e-6)) ** 3)
    return scan.linear + weight * _change(scan, denoiser, settings)


def _change(scan: Scan, denoiser: Denoiser, settings: Ampnet) -> np.ndarray:
    """Return what the denoiser adds to the linear estimate."""
    sensor = scan.sensor
    candidate = len(scan.values) > 1 and isinstance(sensor, DenseSensor)
    with np.errstate(all="ignore"):
        if candidate and _passes_trial(sensor, denoiser, settings):
            change = message_passing(scan, denoiser, settings) - scan.linear
            if np.mean(change**2) <= (_FARTHEST * scan.linear_error) ** 2:
                return change
    change = annealed_splitting(scan, denoiser, settings.splitting) - scan.linear
    unexplained = max(1 - float(np.mean(change**2)) / scan.linear_error**2, 0)
    return change * (1 - unexplained * max(_HEDGE * bool(scan.noise), scan.wide_share))


def load_denoiser(model: Path) -> Denoiser:
    """Return a model file's denoiser, and the same one for as long as the file is unchanged."""
    return _denoiser(model, model.stat().st_mtime_ns if model.exists() else 0)


@functools.lru_cache(maxsize=2)
def _denoiser(model: Path, _modified: int) -> Denoiser:
    return Denoiser.from_file(ModelFile.load(model, "ampnet"))


@functools.lru_cache(maxsize=4)
def _passes_trial(sensor: DenseSensor, denoiser: Denoiser, settings: Ampnet) -> bool:
    """Tell whether message passing recovers a training photograph about as well as splitting."""
    grid = grid_of((_TRIAL_SIDE, _TRIAL_SIDE), sensor.block)
    file = metadata.distribution("scikit-image").locate_file("skimage/data/astronaut.png")
    with Image.open(str(file)) as photograph:
        size = (grid[1] * sensor.block[1], grid[0] * sensor.block[0])
        resized = photograph.convert("L").resize(size, Image.Resampling.LANCZOS, (128, 0, 384, 256))
    known = np.asarray(resized, np.float32) / 255
    known -= known.mean() * (not sensor.measures_mean)
    scan = Scan(sensor, sensor.forward(split(known, sensor.block)), grid)
    passing = np.var(message_passing(scan, denoiser, settings) - known)
    splitting = np.var(annealed_splitting(scan, denoiser, settings.splitting) - known)
    return bool(passing <= _TRIAL_MARGIN * splitting)
