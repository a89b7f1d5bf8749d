"""Chooses a method by how well it predicts measurements that it was not given.

``ampnet`` suits most scenes. Stars, codes and charts are sparse, and total variation or ℓ₁ may find
them exactly. A rival must lead in a brief round on a small window, then in a full one there, and
then on a large window. Photographs rarely pay for more than the first.
"""

import math
from typing import NamedTuple

import numpy as np

from proxfold.base.settings import Settings
from proxfold.compressive.ampnet.denoiser import Denoiser
from proxfold.compressive.ampnet.splitting import annealed_splitting
from proxfold.compressive.baselines.sparse import sparse_path
from proxfold.compressive.methods import Ampnet, Sparse, Variation
from proxfold.compressive.scan import Scan

_RIVALS = {"tv": Variation(isotropic=False), "l1": Sparse()}
_SMALL_WINDOW, _LARGE_WINDOW = 64, 256
_BRIEF_STEPS = 6
_LEAST_HELD = 12
_MARGIN = 0.75
"""A rival must have less than this share of ampnet's squared error, which is 1.2 dB less."""
_SURPRISE = 3.0
"""An error of this many times the root mean square."""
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


class Choice(NamedTuple):
    """A method with its settings, and the most noise that its predictions allow."""

    method: str
    settings: Settings
    noise: float = math.inf


def choose(scan: Scan, denoiser: Denoiser, settings: Ampnet) -> Choice:
    """Return ``ampnet``, unless a sparse method is clearly better."""
    small = _held_out(scan, _SMALL_WINDOW)
    if small is None:
        return Choice("ampnet", settings)
    learned = _prediction(small, annealed_splitting(small, denoiser.spectral, _BRIEF_STEPS))
    brief = {"iterations": _BRIEF_STEPS}
    promising = [
        name
        for name, rival in _RIVALS.items()
        if _leads(_best_on_path(small, rival.changed(brief), learned.loss), learned)
    ]
    if not promising:
        return Choice("ampnet", settings)
    choice, large = _contest(small, promising, denoiser, settings), _held_out(scan, _LARGE_WINDOW)
    if choice.method == "ampnet" or large is None or large.grid == small.grid:
        return choice
    return _contest(large, promising, denoiser, settings)


def _contest(scan: Scan, rivals: list[str], denoiser: Denoiser, settings: Ampnet) -> Choice:
    predictions = {name: _best_on_path(scan, _RIVALS[name]) for name in rivals}
    name, best = min(predictions.items(), key=lambda item: item[1].loss)
    if best.noise < scan.noise and not scan.noise_is_stated:
        scan = scan.with_noise(best.noise)
    learned = _prediction(scan, annealed_splitting(scan, denoiser, settings.splitting))
    if _clearly_better(best, learned):
        return Choice(name, _RIVALS[name], best.noise)
    return Choice("ampnet", settings)


def complete(scan: Scan, method: str, settings: Sparse) -> Choice:
    """Settle what a sparse method leaves open: the kind of variation, and an estimated noise.

    To the estimate of the noise, a sparse scene looks noisy.
    """
    undecided = isinstance(settings, Variation) and settings.isotropic is None
    window = _held_out(scan, 2 * _SMALL_WINDOW)
    if window is None or not (undecided or (scan.noise and not scan.noise_is_stated)):
        return Choice(method, settings)
    best = _best_on_path(window, settings)
    if undecided:
        other = settings.changed({"isotropic": False})
        if _clearly_better(prediction := _best_on_path(window, other), best):
            settings, best = other, prediction
    return Choice(method, settings, best.noise)


def _held_out(scan: Scan, side: int) -> Scan | None:
    window = scan.window(side).holding_out()
    return window if window.held * len(window.values) >= _LEAST_HELD else None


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
    return bool(significant and _leads(rival, learned))


def _leads(rival: Prediction, learned: Prediction) -> bool:
    """Compare the squared errors by the margin, without those values that surprise both methods.

    Under masks of single pixels no method foresees a held-out star, and one would hide any lead.
    """
    squares = np.square([rival.errors, learned.errors])
    theirs, ours = squares[:, squares.min(axis=0) <= _SURPRISE**2 * learned.loss].sum(axis=1)
    return bool(theirs < _MARGIN * ours and _MARGIN * rival.loss < learned.loss)
