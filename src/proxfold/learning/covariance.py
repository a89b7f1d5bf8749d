"""What the covariance networks of both cases share: bounded priors, a layer, an optimiser."""

from typing import Any

import keras
import numpy as np
from keras import ops

from proxfold.core.backend import Tensor
from proxfold.learning.schedule import Joint
from proxfold.learning.training import Stage

# No position is ever ruled out altogether. That bounds the condition number of the solves.
_FLOOR = 2e-4
_LOG_LIMITS = (-10.0, 3.0)


def variance(log_variance: Tensor) -> Tensor:
    """Return γ, for signals scaled to a variance near 1."""
    return ops.exp(log_variance) + _FLOOR


def corrected(log_variance: Tensor, change: Tensor) -> Tensor:
    """Return log γ after a learned change."""
    return ops.clip(log_variance + change, *_LOG_LIMITS)


class Convolution(keras.Layer):
    """A convolution that mirrors its input at the ends, as an insulated edge mirrors heat.

    Values have the shape (cells, batch, channels). With the cells first it is a gather of whole
    rows and one matrix product, whose gradient is quicker on a CPU than that of ``ops.conv``.
    """

    def __init__(
        self, taps: int, inputs: int, outputs: int, rng: np.random.Generator, gain: float
    ) -> None:
        super().__init__()
        self.taps = taps
        self.kernel = self.add_weight(shape=(taps * inputs, outputs), initializer="zeros")
        self.bias = self.add_weight(shape=(outputs,), initializer="zeros")
        self.kernel.assign(rng.normal(0, gain / np.sqrt(taps * inputs), self.kernel.shape))
        self.built = True

    def call(self, values: Tensor) -> Tensor:
        """Return the values with other channels."""
        cells = values.shape[0]
        if self.taps > 1:
            mirrored = np.pad(np.arange(cells, dtype=np.int32), self.taps // 2, "symmetric")
            shifted = [ops.take(values, mirrored[i : i + cells], 0) for i in range(self.taps)]
            values = ops.concatenate(shifted, axis=-1)
        flat = ops.matmul(ops.reshape(values, (-1, values.shape[-1])), self.kernel)
        return ops.reshape(flat + self.bias, (cells, -1, flat.shape[-1]))


def muon_stage(model: keras.Model, schedule: Joint, loss: Any, name: str = "all layers") -> Stage:
    """Compile a model for Muon, whose orthogonal steps train these networks faster than Adam's."""
    warmup = max(schedule.steps // 40, 1)
    rate = keras.optimizers.schedules.CosineDecay(
        schedule.learning_rate / 10,
        max(schedule.steps - warmup, 1),
        warmup_target=schedule.learning_rate,
        warmup_steps=warmup,
    )
    optimizer = keras.optimizers.Muon(
        rate, momentum=0.9, adam_beta_2=0.99, weight_decay=0.02, global_clipnorm=1.0
    )
    model.compile(optimizer, loss)
    return Stage(name, model, schedule.steps)
