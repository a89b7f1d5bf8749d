"""Trains a covariance network, which is a function of its operations, its weights and its input."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from proxfold.base.streams import stream
from proxfold.learning.covnet.numpy_ops import NUMPY
from proxfold.learning.learner import Function, Learner
from proxfold.learning.losses import Loss
from proxfold.learning.optimisers import cosine_decay, muon
from proxfold.learning.schedule import Batch, History, Joint
from proxfold.learning.training import Stage, train

Phase = tuple[Joint, Callable[[np.random.Generator], Batch]]
"""A schedule, and a function that draws one of its batches."""


def train_network(
    network: Function,
    weights: Sequence[np.ndarray],
    loss: Loss,
    phases: Sequence[Phase],
    seed: int,
    checkpoint: Path | None = None,
) -> tuple[list[np.ndarray], History]:
    """Return the trained weights and the history. Each phase has a checkpoint of its own."""
    model, history = Learner(network, weights), []
    for index, (schedule, draw) in enumerate(phases):
        rate = cosine_decay(schedule, max(schedule.steps // 40, 1), first_share=0.1)
        model.compile(muon(rate), loss)
        validate = partial(model.validation_loss, draw(stream(seed, "validation", 3, index)), NUMPY)
        stage = Stage(f"phase {index + 1} of {len(phases)}", model, schedule.steps, None, validate)
        own = checkpoint and checkpoint.with_stem(f"{checkpoint.stem}{index}")
        history += train(model, [stage], _by_step(draw, seed, index), checkpoint=own)
    return model.get_weights(), history


def _by_step(
    draw: Callable[[np.random.Generator], Batch], seed: int, phase: int
) -> Callable[[int], Batch]:
    return lambda step: draw(stream(seed, "training", phase, step))
