"""Trains the network, on the cross-entropy of its probabilities."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from keras import ops

from proxfold.base.streams import stream
from proxfold.core.backend import Tensor
from proxfold.learning.covariance import muon_stage
from proxfold.learning.training import Batch, train
from proxfold.photothermal.covnet.network import Network
from proxfold.photothermal.covnet.recipe import Phase

_LIGHT_WEIGHT = 0.15
_EARLY_WEIGHT = 0.2


def cross_entropy(targets: Tensor, logits: Tensor) -> Tensor:
    """Return each example's loss. The earlier layers count a little, so that all learn at once."""
    losses = ops.mean(ops.softplus(logits) - logits * targets[:, None], axis=2)
    layers = losses[..., 0] + _LIGHT_WEIGHT * losses[..., 1]
    return layers[:, -1] + _EARLY_WEIGHT * ops.mean(layers, axis=1)


def train_phases(
    network: Network,
    phases: Sequence[Phase],
    batches: Callable[[Phase], Callable[[np.random.Generator], Batch]],
    seed: int,
    checkpoint: Path | None = None,
) -> list[dict[str, Any]]:
    """Train in place, and return the history. Each phase has its own batches and checkpoint."""
    history = []
    for index, phase in enumerate(phases):
        stage = muon_stage(network, phase, cross_entropy, f"phase {index + 1} of {len(phases)}")
        own = checkpoint and checkpoint.with_stem(f"{checkpoint.stem}{index}")
        history += train(network, [stage], _by_step(batches(phase), seed, index), checkpoint=own)
    return history


def _by_step(
    draw: Callable[[np.random.Generator], Batch], seed: int, phase: int
) -> Callable[[int], Batch]:
    return lambda step: draw(stream(seed, "training", phase, step))
