"""Trains the denoiser on crops with Gaussian noise whose level jumps at block borders."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from proxfold.base.streams import Stream, stream
from proxfold.compressive.ampnet import dead_leaves
from proxfold.compressive.ampnet.denoiser import Denoiser
from proxfold.compressive.ampnet.layers import Weight
from proxfold.compressive.ampnet.numpy_ops import NUMPY
from proxfold.compressive.crops import Crops, detail
from proxfold.compressive.schedules import DenoiserTraining
from proxfold.core.backend import Tensor, keras, ops
from proxfold.core.ops import Ops
from proxfold.learning.learner import Learner
from proxfold.learning.model_file import ModelFile
from proxfold.learning.optimisers import muon
from proxfold.learning.schedule import Batch, History
from proxfold.learning.training import Stage, train

SIDE = 64
SCALES = (1.0, 0.8, 0.64, 0.5, 0.35)


def scored_channels(
    widths: tuple[int, int, int], ops: Ops, weights: Sequence[Tensor], inputs: tuple[Tensor, Tensor]
) -> Tensor:
    """Return, as channels, all that training scores: both images and the last divergence."""
    left = iter(weights)
    denoiser = Denoiser(lambda _: next(left), widths)
    rough = denoiser.spectral(ops, *inputs)
    final = denoiser.refine(ops, *inputs, rough)
    return ops.concatenate([rough.image, final.image, final.divergence], axis=-1)


def _initial_weights(widths: tuple[int, int, int], rng: np.random.Generator) -> list[np.ndarray]:
    weights = []

    def drawn(weight: Weight) -> np.ndarray:
        weights.append(rng.normal(weight.mean, weight.spread, weight.shape))
        return weights[-1]

    Denoiser(drawn, widths)
    return weights


def train_denoiser(
    photographs: Sequence[np.ndarray],
    settings: DenoiserTraining,
    seed: int,
    checkpoint: Path | None = None,
) -> tuple[ModelFile, History]:
    """Return a denoiser trained on grey photographs with values from 0 to 1, and its history."""
    weights = _initial_weights(settings.widths, stream(seed, "weights"))
    network = Learner(partial(scored_channels, settings.widths), weights)
    network.compile(_optimizer(settings, network), _loss, jit_compile=False)
    natural = Crops(photographs, SIDE, SCALES)
    fillings = Crops(photographs, dead_leaves.PATCH, SCALES)
    scenes = [
        dead_leaves.dead_leaves(stream(seed, "specimen", index), fillings)
        for index in range(settings.scenes)
    ]
    synthetic = Crops(scenes, SIDE, [1.0])
    drawn = round(settings.synthetic_share * settings.batch)

    def batch(step: int, name: Stream = "training") -> Batch:
        random = stream(seed, name, step)
        parts = [natural.draw(random, settings.batch - drawn), synthetic.draw(random, drawn)]
        return _with_noise(np.concatenate(parts), random)

    validate = partial(network.validation_loss, batch(0, "validation"), NUMPY)
    stage = Stage("denoiser", network, settings.steps, validate=validate)
    history = train(network, [stage], batch, checkpoint=checkpoint)
    return ModelFile("ampnet", settings.model_dump(mode="json"), network.get_weights()), history


def _with_noise(clean: np.ndarray, random: np.random.Generator) -> Batch:
    """Add noise in proportion to each crop's detail, as message passing meets it."""
    count = len(clean)
    level = (detail(clean) + 0.004) * np.exp(random.uniform(np.log(0.12), np.log(6), count))
    quarters = np.exp(random.normal(0, 1, (count, 2, 2)) * random.exponential(0.3, (count, 1, 1)))
    rows, columns = (np.arange(SIDE) >= random.integers(SIDE, size=(2, count, 1))).astype(int)
    sigma = (level[:, None, None] * quarters.clip(0.1, 10))[
        np.arange(count)[:, None, None], rows[:, :, None], columns[:, None, :]
    ]
    sigma = sigma.astype(np.float32)[..., None]
    clean = (clean * random.choice(np.array([-1, 1, 1, 1], np.float32), (count, 1, 1)))[..., None]
    noisy = clean + sigma * random.standard_normal(clean.shape, np.float32)
    return (noisy, sigma), np.concatenate([clean, sigma], axis=-1)


def _loss(targets: Tensor, outputs: Tensor) -> Tensor:
    """Return each crop's root mean square error in units of σ, with two lesser terms."""
    clean, sigma = ops.unstack(targets, 2, axis=-1)
    rough, final, divergence = ops.unstack(outputs, 3, axis=-1)
    rough_error, error = (ops.square((image - clean) / sigma) for image in (rough, final))
    # The Poisson deviance is least where the prediction is the mean of its target.
    deviance = divergence - ops.stop_gradient(error) * ops.log(divergence + 1e-4)
    means = [ops.mean(term, axis=(1, 2)) for term in (error, rough_error, deviance)]
    return ops.sqrt(means[0]) + 0.15 * ops.sqrt(means[1]) + 0.02 * means[2]


def _optimizer(settings: DenoiserTraining, network: Learner) -> keras.Optimizer:
    """Return Muon for the hidden kernels. The last kernel, like the biases, gets Adam's steps."""
    last_kernel = network.weights[-2].path
    rate = _TwoSlopes(settings)
    return muon(rate, adam_weight_decay=None, ns_steps=4, exclude_layers=[f"{last_kernel}$"])


class _TwoSlopes(keras.optimizers.schedules.LearningRateSchedule):
    """Falls slowly, and then to zero over about the last fifth of the steps."""

    def __init__(self, settings: DenoiserTraining) -> None:
        self._settings = settings

    def __call__(self, step: Tensor) -> Tensor:
        done = ops.cast(step, "float32") / self._settings.steps
        return self._settings.learning_rate * ops.minimum(1 - done / 3, 4 * (1 - done))
