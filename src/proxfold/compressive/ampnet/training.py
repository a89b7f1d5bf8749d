"""Trains the denoiser on Gaussian noise, and then on the iterates of its own recoveries."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from proxfold.base.streams import stream
from proxfold.compressive.ampnet import dead_leaves
from proxfold.compressive.ampnet.denoiser import Denoiser
from proxfold.compressive.ampnet.layers import Weight
from proxfold.compressive.ampnet.numpy_ops import NUMPY
from proxfold.compressive.ampnet.rehearsal import rehearsed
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
_VALIDATION_CROPS = 16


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

    def crops(random: np.random.Generator, count: int) -> np.ndarray:
        drawn = random.binomial(count, settings.synthetic_share)
        return np.concatenate([natural.draw(random, count - drawn), synthetic.draw(random, drawn)])

    def batch(part: int, iterates: Sequence[np.ndarray], step: int) -> Batch:
        random = stream(seed, "training", part, step)
        examples = _with_noise(crops(random, settings.batch), random)
        share = settings.iterate_share if iterates else 0
        for place in random.permutation(settings.batch)[: round(share * settings.batch)]:
            turned = np.rot90(iterates[int(random.integers(len(iterates)))], step)
            examples[place] = turned[::-1] if step & 4 else turned
        return _as_batch(examples)

    def rehearse(part: int) -> list[np.ndarray]:
        values, random = iter(network.get_weights()), stream(seed, "operator", part)
        denoiser = Denoiser(lambda _: next(values), settings.widths)
        clean = crops(random, settings.round_scenes)
        return [example for scene in clean for example in rehearsed(scene, denoiser, random)]

    random = stream(seed, "validation")
    unseen = _as_batch(_with_noise(crops(random, _VALIDATION_CROPS), random))
    validate, history = partial(network.validation_loss, unseen, NUMPY), []
    for part, steps in enumerate([settings.steps] + [settings.round_steps] * settings.rounds):
        name = f"round {part} of {settings.rounds}" if part else "Gaussian noise"
        batches = partial(batch, part, rehearse(part) if part else [])
        own = checkpoint and checkpoint.with_stem(f"{checkpoint.stem}{part}")
        stage = Stage(name, network, steps, validate=validate)
        history += train(network, [stage], batches, checkpoint=own)
    return ModelFile("ampnet", settings.model_dump(mode="json"), network.get_weights()), history


def _as_batch(examples: np.ndarray) -> Batch:
    """Split the channels that ``rehearsed`` describes into inputs and targets."""
    return (examples[..., :1], examples[..., 1:2]), examples[..., 1:]


def _with_noise(clean: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Add noise in proportion to each crop's detail, whose level jumps at block borders."""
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
    return np.concatenate([noisy, sigma, clean, np.ones_like(clean)], axis=-1)


def _loss(targets: Tensor, outputs: Tensor) -> Tensor:
    """Return each crop's root mean square error in units of σ, with two lesser terms.

    Those serve message passing alone, and so count only where the noise is white.
    """
    sigma, clean, white = ops.unstack(targets, 3, axis=-1)
    rough, final, divergence = ops.unstack(outputs, 3, axis=-1)
    rough_error, error = (ops.square((image - clean) / sigma) for image in (rough, final))
    # The Poisson deviance is least where the prediction is the mean of its target.
    deviance = divergence - ops.stop_gradient(error) * ops.log(divergence + 1e-4)
    means = [ops.mean(term, axis=(1, 2)) for term in (error, rough_error, deviance, white)]
    return ops.sqrt(means[0]) + means[3] * (0.15 * ops.sqrt(means[1]) + 0.02 * means[2])


def _optimizer(settings: DenoiserTraining, network: Learner) -> keras.Optimizer:
    """Return Muon for the hidden kernels. The last kernel, like the biases, gets Adam's steps."""
    last_kernel = network.weights[-2].path
    rate = _TwoSlopes(settings)
    return muon(rate, adam_weight_decay=None, ns_steps=4, exclude_layers=[f"{last_kernel}$"])


class _TwoSlopes(keras.optimizers.schedules.LearningRateSchedule):
    """Falls slowly, and then to zero over about the last half of the steps."""

    def __init__(self, settings: DenoiserTraining) -> None:
        self._settings = settings

    def __call__(self, step: Tensor) -> Tensor:
        settings = self._settings
        done = ops.cast(step, "float32") / (settings.steps + settings.rounds * settings.round_steps)
        return settings.learning_rate * ops.minimum(1 - done / 2, 1.6 * (1 - done))
