"""Chooses a method by how well it predicts measurements that it was not given.

``ampnet`` suits most scenes. Stars, codes and charts are sparse, and total variation or ℓ₁ may find
them exactly. A brief round on a small window spares photographs the cost of the whole contest.
"""

import math
from typing import NamedTuple, cast

import numpy as np

from proxfold.compressive.ampnet.denoiser import Denoiser
from proxfold.compressive.ampnet.splitting import annealed_splitting
from proxfold.compressive.baselines.sparse import sparse_path
from proxfold.compressive.methods import DEFAULTS, Ampnet, Sparse
from proxfold.compressive.scan import Scan

_SMALL_WINDOW, _LARGE_WINDOW = 64, 256
_BRIEF_STEPS = 6
_LEAST_HELD = 12
_MARGIN = 0.75
"""A rival must have less than this share of ampnet's squared error, which is 1.2 dB less."""
_STANDARD_ERRORS = 2.5
"""A rival that is no better passes this one-sided test once in a hundred times."""


class Prediction(NamedTuple):
    """A method's errors on the held-out values, and the noise that they allow."""

    errors: np.ndarray
    noise: float

    @property
    def loss(self) -> float:
        """The mean squared error."""
        return float(np.mean(np.square(self.errors)))


def choose(scan: Scan, denoiser: Denoiser, settings: Ampnet) -> tuple[str, float]:
    """Return the name of the best method, and the most noise that the evidence allows."""
    small = scan.window(_SMALL_WINDOW).holding_out()
    if small.held * len(small.values) < _LEAST_HELD:
        return "ampnet", math.inf
    learned = _prediction(small, annealed_splitting(small, denoiser.spectral, _BRIEF_STEPS))
    rivals = {name: cast(Sparse, DEFAULTS[name]) for name in ("tv", "l1")}
    brief = {"iterations": _BRIEF_STEPS}
    promising = [
        name
        for name, rival in rivals.items()
        if _best_on_path(small, rival.changed(brief), learned.loss).loss < _MARGIN * learned.loss
    ]
    if not promising:
        return "ampnet", math.inf
    large = scan.window(_LARGE_WINDOW).holding_out()
    predictions = {name: _best_on_path(large, rivals[name]) for name in promising}
    name, best = min(predictions.items(), key=lambda item: item[1].loss)
    if best.noise < scan.noise and not scan.noise_is_stated:
        large = large.with_noise(best.noise)
    learned = _prediction(large, annealed_splitting(large, denoiser, settings.splitting))
    return name if _clearly_better(best, learned) else "ampnet", best.noise


def noise_limit(scan: Scan, settings: Sparse) -> float:
    """Return the most noise that this method's predictions allow. A sparse scene looks noisy."""
    large = scan.window(_LARGE_WINDOW).holding_out()
    enough = large.held * len(large.values) >= _LEAST_HELD
    return _best_on_path(large, settings).noise if enough else math.inf


def _best_on_path(scan: Scan, settings: Sparse, to_beat: float = 0.0) -> Prediction:
    """Lower the weight until the predictions stop improving, or beat a loss by the margin."""
    path = (_prediction(scan, image) for image in sparse_path(scan, settings, fall=3))
    best = next(path)
    for prediction in path:
        before, best = best, min(best, prediction, key=lambda each: each.loss)
        if best.loss > 0.9 * before.loss or best.loss < _MARGIN * to_beat:
            break
    return best


def _prediction(scan: Scan, image: np.ndarray) -> Prediction:
    misfit = scan.values - scan.forward(image)
    scaled = np.square(misfit / scan.sensor.noise_gains)
    # The fit's residual is below the noise by the factor by which the prediction's is above it.
    noise = (scaled[:, : scan.used].mean() * scaled[:, scan.used :].mean()) ** 0.25
    spread = np.hypot(scan.linear_error, scan.noise * scan.sensor.noise_gains[scan.used :])
    return Prediction((misfit[:, scan.used :] / spread).ravel(), float(noise))


def _clearly_better(rival: Prediction, learned: Prediction) -> bool:
    """Compare the errors in pairs, by their logarithms, so that no few of them decide."""
    floor = 1e-4 * learned.loss + 1e-30
    gains = np.log((learned.errors**2 + floor) / (rival.errors**2 + floor))
    significant = gains.mean() * math.sqrt(len(gains)) > _STANDARD_ERRORS * gains.std()
    return bool(significant and rival.loss < _MARGIN * learned.loss)
