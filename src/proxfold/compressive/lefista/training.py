"""Learns LEFISTA's weights W by back-propagation through all its layers."""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from proxfold.base.streams import stream
from proxfold.compressive.crops import Crops
from proxfold.compressive.lefista.network import lefista_output
from proxfold.compressive.lefista.weights import RATE_EXPONENT, LefistaWeights
from proxfold.compressive.schedules import LefistaTraining
from proxfold.compressive.sensing.blocks import BlockSensing
from proxfold.compressive.sensing.sensor import gaussian_sensor, rows_at
from proxfold.core.backend import Tensor, array, keras, ops, tensor
from proxfold.core.ops import Ops
from proxfold.core.wavelet_frame import WAVELETS
from proxfold.learning.learner import Learner
from proxfold.learning.optimisers import RestartableAdam
from proxfold.learning.schedule import Batch, History, Joint
from proxfold.learning.training import Stage, joint_stage, train

_VALIDATION_PATCHES = 32
_LEAST_GAIN = 1e-3


class Network:
    """Measures blocks and recovers them, as a function of the weights that make up W.

    Args:
        matrix: A.
        start: W before training, of shape (bases, side, side).
        layers: T.
        plain: Learn W itself, as the poster does. Otherwise log W is a sum of terms for each
            coefficient, sub-band, row and column; the shared terms learn from far fewer patches.
    """

    def __init__(self, matrix: np.ndarray, start: np.ndarray, layers: int, plain: bool) -> None:
        self._matrix, self._transposed, self._start = map(tensor, (matrix, matrix.T, start))
        self._depth, self._plain = layers, plain
        bases, side, _ = start.shape
        shapes = [start.shape, (bases + 1, 4, 4), (bases, side, 4)]
        self.initial_weights = [np.zeros(shape) for shape in shapes[: 1 if plain else None]]

    def thresholds(self, weights: Sequence[Tensor]) -> Tensor:
        """Return W."""
        start = self._start
        if self._plain:
            return ops.abs(start + weights[0])
        (each, bands, lines), quarter = weights, start.shape[-1] // 4
        bands = ops.repeat(bands[1:] / 2 + bands[:1], quarter, axis=1)
        # Photographs are turned at random, so rows and columns are alike.
        half = ops.repeat(bands / 2 + lines, quarter, axis=2) + each / 8
        return start * ops.exp(half + ops.transpose(half, (0, 2, 1)))

    def __call__(self, _: Ops, weights: Sequence[Tensor], blocks: Tensor) -> Tensor:
        """Return the recovered blocks."""
        sensing = BlockSensing(self._matrix, self._transposed)
        values = sensing.forward(blocks)
        return lefista_output(sensing, values, self.thresholds(weights), self._depth, training=True)


def train_lefista(
    photographs: Sequence[np.ndarray],
    settings: LefistaTraining,
    seed: int,
    checkpoint: Path | None = None,
) -> tuple[LefistaWeights, History]:
    """Return W for each rate and depth, and the history. The photographs are grey, from 0 to 1.

    Unless the schedule is the poster's, each network starts from the most similar one before it.
    Each keeps its own checkpoint, named after the given one.
    """
    crops = Crops(photographs, settings.block, settings.scales)
    batches = patch_batches(crops, settings, seed)
    unseen = crops.draw(stream(seed, "validation"), _VALIDATION_PATCHES)
    unseen = unseen.reshape(len(unseen), -1)
    history: History = []
    trained: dict[tuple[float, int], np.ndarray] = {}
    for layers in sorted(settings.layers, reverse=True):
        for rate in sorted(settings.rates, reverse=True):
            start = first_weights(settings.block, rate)
            if trained and not settings.plain:
                start = LefistaWeights(trained).at(rate, layers)
            matrix = gaussian_sensor(seed, rows_at(rate, settings.block), settings.block).matrix
            network = Network(matrix, start, layers, settings.plain)
            learner = Learner(network, network.initial_weights)
            name = f"rate {rate}, {layers} layers"
            stages = _stages(learner, settings, name, deepest=layers == max(settings.layers))
            own = checkpoint and checkpoint.with_stem(f"{checkpoint.stem}_{rate}_{layers}")
            validate = functools.partial(learner.validation_loss, (unseen, unseen))
            checked = (stage._replace(validate=validate) for stage in stages)
            history += train(learner, checked, batches, checkpoint=own)
            trained[rate, layers] = array(network.thresholds(learner.weights))
    return LefistaWeights(trained), history


def _stages(
    network: Learner, settings: LefistaTraining, name: str, deepest: bool
) -> Iterator[Stage]:
    if settings.plain:
        network.compile(keras.optimizers.Adam(settings.learning_rate), "mse", jit_compile=False)
        yield Stage(name, network, settings.steps)
        return
    steps = settings.steps if deepest else settings.shallow_steps
    rates = [settings.learning_rate / divisor for divisor in (1, 3, 9)[0 if deepest else 1 :]]
    if not settings.patience:
        schedule = Joint(steps=steps, batch=settings.batch, learning_rate=rates[0])
        yield joint_stage(network, schedule, _rms, name)
        return
    network.compile(RestartableAdam(network.weights), _rms, jit_compile=False)
    for rate in rates:
        network.optimizer.restart(rate, network.weights)
        yield Stage(f"{name}, at {rate:.2g}", network, steps, settings.patience, None, _LEAST_GAIN)


def _rms(blocks: Tensor, recovered: Tensor) -> Tensor:
    """Return each block's error. Unsquared, a few rough blocks do not decide a small batch."""
    return ops.sqrt(ops.mean(ops.square(recovered - blocks), axis=-1) + 1e-5) * 10


def first_weights(side: int, rate: float) -> np.ndarray:
    """Return thresholds that grow with each finer level, and as the rate falls."""
    finest = np.maximum(*np.indices((side, side))) * 4 // side
    weights = np.array([0.01, 0.25, 1, 1])[finest] * 0.002 / rate**RATE_EXPONENT
    return np.tile(weights.astype(np.float32), (len(WAVELETS), 1, 1))


def patch_batches(crops: Crops, settings: LefistaTraining, seed: int) -> Callable[[int], Batch]:
    """Return fresh patches at each step, or a fixed set of them in a new order at each epoch."""

    @functools.lru_cache(maxsize=2)
    def shuffled(epoch: int) -> np.ndarray:
        return stream(seed, "training", epoch, 0).permutation(settings.patches or 0)

    def batch(step: int) -> Batch:
        indices = range(step * settings.batch, (step + 1) * settings.batch)
        count = settings.patches
        chosen = [int(shuffled(i // count)[i % count]) for i in indices] if count else indices
        patches = [crops.draw(stream(seed, "training", index), 1) for index in chosen]
        blocks = np.reshape(patches, (settings.batch, -1))
        return blocks, blocks

    return batch
