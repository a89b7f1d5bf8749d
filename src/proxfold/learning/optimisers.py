"""The optimisers, as all networks use them."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from proxfold.core.backend import Tensor, keras, ops
from proxfold.learning.schedule import Joint

# Keras's defaults.
_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-7


def cosine_decay(schedule: Joint, warmup: int, first_share: float = 0.0) -> Any:
    """Return a rate that rises from this share of the schedule's, and then falls to zero."""
    return keras.optimizers.schedules.CosineDecay(
        schedule.learning_rate * (first_share if warmup else 1),
        max(schedule.steps - warmup, 1),
        warmup_target=schedule.learning_rate if warmup else None,
        warmup_steps=warmup,
    )


def adam(schedule: Joint, gradient_limit: float) -> keras.Optimizer:
    """Return Adam with a short warm-up, cosine decay and clipped gradients."""
    rate = cosine_decay(schedule, schedule.steps // 20)
    return keras.optimizers.Adam(rate, beta_2=0.99, global_clipnorm=gradient_limit)


def muon(rate: Any, **options: Any) -> keras.Optimizer:
    """Return Muon, whose orthogonal steps train convolutions faster than Adam's do."""
    return keras.optimizers.Muon(
        rate, momentum=0.9, adam_beta_2=0.99, weight_decay=0.02, global_clipnorm=1.0, **options
    )


class RestartableAdam(keras.Optimizer):
    """Adam on all weights as one vector, which can start afresh on any of them.

    Algorithm 4 has many short stages on dozens of tiny weights. Keras's Adam, compiled for each
    stage and each weight, would take longer than the network does.
    """

    def __init__(self, weights: Sequence[keras.Variable]) -> None:
        super().__init__(learning_rate=0.0)
        self._sizes = [math.prod(weight.shape) for weight in weights]
        self._moving, self._mean, self._square = (
            self.add_variable((sum(self._sizes),)) for _ in range(3)
        )
        self.build(weights)

    def restart(self, learning_rate: float, weights: Sequence[keras.Variable]) -> None:
        """Forget all earlier steps, and from now on move only these weights."""
        for variable in self.variables:
            variable.assign(np.zeros(variable.shape, variable.dtype))
        self.learning_rate = learning_rate
        chosen = np.isin([*map(id, self._trainable_variables)], [*map(id, weights)])
        self._moving.assign(np.repeat(chosen.astype(np.float32), self._sizes))

    def apply(self, grads: Sequence[Tensor], trainable_variables: object = None) -> None:
        """Take one step, with a gradient for each weight in the constructor's order."""
        gradient = ops.concatenate([ops.reshape(each, (-1,)) for each in grads])
        step = self.iterations + 1
        mean = self._mean + (1 - _BETA_1) * (gradient - self._mean)
        square = self._square + (1 - _BETA_2) * (ops.square(gradient) - self._square)
        count = ops.cast(step, "float32")
        rate = self.learning_rate * ops.sqrt(1 - _BETA_2**count) / (1 - _BETA_1**count)
        change = rate * self._moving * mean / (ops.sqrt(square) + _EPSILON)
        spans = itertools.pairwise(itertools.accumulate(self._sizes, initial=0))
        for weight, (first, last) in zip(self._trainable_variables, spans, strict=True):
            weight.assign_sub(ops.reshape(change[first:last], weight.shape))
        self.iterations.assign(step)
        self._mean.assign(mean)
        self._square.assign(square)
