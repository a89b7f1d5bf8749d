"""LBISTA against the plain transcription, at the paper's size."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.fft import idct

from benchmarks import plain
from benchmarks.cases import BISTA, RECIPE, all_gains
from benchmarks.timing import side_by_side
from proxfold.base.streams import stream
from proxfold.core.backend import keras, tf
from proxfold.core.cosine import cosine_basis
from proxfold.learning.stages import Course
from proxfold.photothermal.lbista import Lbista
from proxfold.photothermal.problem import Sampler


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


def compare_lbista(gains: np.ndarray, batch: np.ndarray, signals: np.ndarray) -> None:
    """Time a training step and a reconstruction."""
    lbista, plain_network = Lbista(RECIPE), PlainNetwork(gains)
    model = next(Course(lbista.training_network(), RECIPE.schedule).stages()).model
    steps: dict[str, Callable[[], object]] = {
        "proxfold, drawing its batch too": lambda: model.train_on_batch(
            *lbista.batch("training", 0)
        ),
        "plain, in compiled TensorFlow": lambda: plain_network.train(batch, signals),
    }
    side_by_side(f"One training step, untied, batch {len(batch)}", steps, 3)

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
    side_by_side("One reconstruction", reconstructions, 50)


def main() -> None:
    """Print the comparisons. All rivals start from the same thermograms."""
    whole = Sampler(RECIPE.problem.changed({"band_limited": False}))
    draws = [whole.draw(stream(0, "test", index)) for index in range(RECIPE.schedule.batch)]
    batch = idct(np.stack([draw.modes for draw in draws]), norm="ortho")
    compare_lbista(all_gains(), batch, np.stack([whole.signal(d.pattern, d.light) for d in draws]))


if __name__ == "__main__":
    main()
