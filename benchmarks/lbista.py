"""BISTA against PyProximal, and LBISTA against the plain transcription, at the paper's size."""

from collections.abc import Callable
from functools import partial

import keras
import numpy as np
import pylops
import pyproximal
import tensorflow as tf
from scipy.fft import dct, idct

from benchmarks import plain
from benchmarks.timing import side_by_side
from proxfold.base.streams import stream
from proxfold.core.classical import Classical
from proxfold.core.cosine import cosine_basis
from proxfold.core.operators import Blur
from proxfold.core.solver import Solver
from proxfold.learning.stages import stages_of
from proxfold.photothermal.band import MARGIN
from proxfold.photothermal.lbista import Lbista
from proxfold.photothermal.problem import Sampler
from proxfold.photothermal.recipe import Recipe
from proxfold.photothermal.rotation import rotate

PLATE = {
    "pixel_mm": 0.065,
    "thickness_mm": 3,
    "diffusivity_mm2_s": 16,
    "pulse_s": 0.05,
    "geometry": "transmission",
}
SCENE = {"shots": 150, "defect_width_mm": 1, "defect_pnz": 0.01, "line_width_mm": 0.8, "snr_db": 8}
RECIPE = Recipe.model_validate(
    {
        "problem": {"plate": PLATE, "columns": 1280, "times_s": [0.165], "scene": SCENE},
        "architecture": {"tied": False, "layers": 6},
        "filters": {"wiener": True, "bands": 2, "margin": 1},
        "schedule": {"kind": "joint", "steps": 1000, "batch": 8, "learning_rate": 0.03},
        "directions": 24,
        "seed": 0,
    }
)
BISTA = Classical(method="bista", steps=500, threshold=0.004, step=2**0.5)


def pyproximal_bista(gains: np.ndarray, thermograms: np.ndarray) -> np.ndarray:
    """Run Algorithm 1 in PyProximal at its fastest: float32, and the data term in DCT modes."""
    shape = thermograms.shape
    diagonal = pylops.Diagonal(gains, dims=shape, axis=1, dtype="float32")
    operator = diagonal @ pylops.signalprocessing.DCT(shape, axes=1, dtype="float32")
    data = pyproximal.L2(Op=operator, b=dct(thermograms, norm="ortho").ravel())
    penalty = pyproximal.L21(ndim=shape[0], sigma=BISTA.threshold / BISTA.step)
    start = np.zeros(thermograms.size, np.float32)
    solve = pyproximal.optimization.primal.ProximalGradient
    return solve(data, penalty, start, tau=np.float32(BISTA.step), niter=BISTA.steps).reshape(shape)


class PlainNetwork:
    """Algorithm 3 in compiled TensorFlow, with every mode and every shot."""

    def __init__(self, gains: np.ndarray) -> None:
        layers = range(RECIPE.architecture.layers)
        self.b = [tf.Variable(BISTA.step * gains) for _ in layers]
        self.s = [tf.Variable(1 - BISTA.step * gains**2) for _ in layers]
        self.thresholds = [tf.Variable(BISTA.threshold) for _ in layers]
        self.adam = keras.optimizers.Adam(1e-3)

    @tf.function
    def __call__(self, y: tf.Tensor) -> tf.Tensor:
        """Return the last layer's estimate."""
        x = None
        for s, b, threshold in zip(self.s, self.b, self.thresholds, strict=True):
            r = _convolve(b, y) if x is None else _convolve(s, x) + _convolve(b, y)
            x = tf.nn.relu(1 - threshold / tf.norm(r, axis=-2, keepdims=True)) * r
        return x

    @tf.function
    def train(self, y: tf.Tensor, truth: tf.Tensor) -> None:
        """Take one step of Adam."""
        variables = [*self.b, *self.s[1:], *self.thresholds]
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum((self(y) - truth) ** 2) / 2
        self.adam.apply(tape.gradient(loss, variables), variables)


def _convolve(gains: tf.Tensor, signal: tf.Tensor) -> tf.Tensor:
    return tf.signal.idct(gains * tf.signal.dct(signal, norm="ortho"), norm="ortho")


def compare_bista(gains: np.ndarray, thermograms: np.ndarray) -> None:
    """Time the default band, and a wider one whose iterates agree to float32's precision."""

    def ours(margin: float) -> Callable[[], np.ndarray]:
        band = len(Sampler(RECIPE.problem, margin).gains)
        solver = Solver(Blur(gains[:band], len(gains)), BISTA)

        def solve() -> np.ndarray:
            rotated, back = rotate(dct(thermograms, norm="ortho")[:, :band])
            return back(solver(rotated))

        return solve

    rivals: dict[str, Callable[[], np.ndarray]] = {
        "proxfold": ours(MARGIN),
        "proxfold, wider band": ours(MARGIN / 25),
        "PyProximal": partial(pyproximal_bista, gains, thermograms),
    }
    side_by_side("500 BISTA steps, 1280 × 150", rivals, 3)
    *estimates, theirs = (rival() for rival in rivals.values())
    errors = (np.linalg.norm(estimate - theirs) / np.linalg.norm(theirs) for estimate in estimates)
    print("  relative difference from PyProximal:", ", ".join(f"{error:.0e}" for error in errors))


def compare_lbista(gains: np.ndarray, batch: np.ndarray, signals: np.ndarray) -> None:
    """Time a training step and a reconstruction."""
    lbista, plain_network = Lbista(RECIPE), PlainNetwork(gains)
    model = next(stages_of(lbista.network, RECIPE.schedule)).model
    steps: dict[str, Callable[[], object]] = {
        "proxfold, drawing its batch too": lambda: model.train_on_batch(
            *lbista.batch("training", 0)
        ),
        "plain, in compiled TensorFlow": lambda: plain_network.train(batch, signals),
    }
    side_by_side("One training step, untied, 6 layers, batch 8", steps)

    def in_numpy(precision: type[np.floating]) -> Callable[[], np.ndarray]:
        s, b = (np.array(filters, precision) for filters in (plain_network.s, plain_network.b))
        return partial(
            plain.lbista, list(s), list(b), [BISTA.threshold] * len(s), batch[0].astype(precision)
        )

    basis = cosine_basis(len(lbista.sampler.gains), len(gains))
    reconstructions: dict[str, Callable[[], object]] = {
        "proxfold": lambda: lbista(batch[0] @ basis.T),
        "plain, in compiled TensorFlow": lambda: plain_network(batch[0]),
        "plain, in NumPy": in_numpy(np.float64),
        "plain, in NumPy with float32": in_numpy(np.float32),
    }
    side_by_side("One reconstruction, 6 layers", reconstructions, 50)


def main() -> None:
    """Print the comparisons. All rivals start from the same thermograms."""
    whole = Sampler(RECIPE.problem.changed({"band_limited": False}))
    draws = [whole.draw(stream(0, "test", index)) for index in range(RECIPE.schedule.batch)]
    batch = idct(np.stack([draw.modes for draw in draws]), norm="ortho")
    # Subnormal numbers would slow the rivals down.
    gains = np.where(whole.gains > 1e-15, whole.gains, 0)
    compare_bista(gains, batch[0])
    compare_lbista(gains, batch, np.stack([whole.signal(d.pattern, d.light) for d in draws]))


if __name__ == "__main__":
    main()
