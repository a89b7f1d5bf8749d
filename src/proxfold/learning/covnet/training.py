"""Trains a covariance network, which is a function of its operations, its weights and its input."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np

from proxfold.base.streams import stream
from proxfold.learning.covnet.layers import Ops, Values
from proxfold.learning.schedule import Joint
from proxfold.learning.training import Batch, Stage, train

Network = Callable[[Ops, Sequence[Values], Any], Values]
Phase = tuple[Joint, Callable[[np.random.Generator], Batch]]
"""A schedule, and a function that draws one of its batches."""


def train_network(
    network: Network,
    weights: Sequence[np.ndarray],
    loss: Callable[[Values, Values], Values],
    phases: Sequence[Phase],
    seed: int,
    checkpoint: Path | None = None,
) -> tuple[list[np.ndarray], list[dict[str, Any]]]:
    """Return the trained weights and the history. Each phase has a checkpoint of its own."""
    model, history = _Model(network, weights), []
    for index, (schedule, draw) in enumerate(phases):
        model.compile(_muon(schedule), loss)
        stage = Stage(f"phase {index + 1} of {len(phases)}", model, schedule.steps)
        own = checkpoint and checkpoint.with_stem(f"{checkpoint.stem}{index}")
        history += train(model, [stage], _by_step(draw, seed, index), checkpoint=own)
    return model.get_weights(), history


class _Model(keras.Model):
    def __init__(self, network: Network, weights: Sequence[np.ndarray]) -> None:
        super().__init__(name="covnet")
        self.network = network
        for value in weights:
            self.add_weight(shape=value.shape, initializer="zeros").assign(value)
        self.built = True

    def call(self, inputs: Any) -> Values:
        """Return the network's output."""
        return self.network(keras.ops, self.weights, inputs)


def _muon(schedule: Joint) -> keras.Optimizer:
    """Muon's orthogonal steps train these networks faster than Adam's."""
    warmup = max(schedule.steps // 40, 1)
    rate = keras.optimizers.schedules.CosineDecay(
        schedule.learning_rate / 10,
        max(schedule.steps - warmup, 1),
        warmup_target=schedule.learning_rate,
        warmup_steps=warmup,
    )
    return keras.optimizers.Muon(
        rate, momentum=0.9, adam_beta_2=0.99, weight_decay=0.02, global_clipnorm=1.0
    )


def _by_step(
    draw: Callable[[np.random.Generator], Batch], seed: int, phase: int
) -> Callable[[int], Batch]:
    return lambda step: draw(stream(seed, "training", phase, step))
