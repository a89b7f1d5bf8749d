"""The one bridge from our networks, which are plain functions, to Keras's training loop."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from proxfold.core.backend import keras, ops, start, tensor
from proxfold.core.ops import Ops, Tensor
from proxfold.learning.schedule import Batch

Function = Callable[[Ops, Sequence[Tensor], Any], Tensor]
"""Maps the operations, the weights and a batch of inputs to the outputs."""


class Learner(keras.Model):
    """A function with variables for its weights.

    Args:
        function: The network.
        weights: Initial values, or the variables of another learner, to share them.
    """

    def __init__(self, function: Function, weights: Sequence[Any]) -> None:
        start()
        super().__init__()
        self._function, self.built = function, True
        self._values = [
            keras.Variable(np.float32(value), name=f"weight{i}")
            if isinstance(value, np.ndarray | np.generic)
            else value
            for i, value in enumerate(weights)
        ]

    def call(self, inputs: Any) -> Tensor:
        """Return the network's output."""
        return self._function(ops, self._values, inputs)

    def validation_loss(self, batch: Batch, numpy_ops: Ops = None) -> float:
        """Return the compiled loss on a batch, without tracing another graph for it.

        The network runs on the given operations for arrays, or else eagerly on the backend's.
        """
        inputs, targets = batch
        if numpy_ops:
            outputs = self._function(numpy_ops, self.get_weights(), inputs)
        else:
            outputs = self.call(keras.tree.map_structure(tensor, inputs))
        return float(ops.mean(keras.losses.get(self.loss)(tensor(targets), tensor(outputs))))
