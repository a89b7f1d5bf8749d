"""The learned part of a layer: a small CNN on values of shape (cells, batch, channels)."""

import keras
import numpy as np
from keras import ops

from proxfold.core.backend import Tensor
from proxfold.learning.covariance import Convolution
from proxfold.photothermal.covnet.moments import COARSE


class Block(keras.Layer):
    """Updates the hidden state from the evidence, near each cell and a thickness around it."""

    def __init__(self, features: int, channels: int, rng: np.random.Generator) -> None:
        super().__init__()
        self.evidence = Convolution(3, features, channels, rng, 0.5)
        self.near = Convolution(3, channels, channels, rng, 1.4)
        self.far = Convolution(7, channels, channels, rng, 1.0)
        self.update = Convolution(3, channels, channels, rng, 0.3)
        self.built = True

    def call(self, state: Tensor, features: Tensor) -> Tensor:
        """Return the next state."""
        state = state + self.evidence(features)
        active, cells = ops.relu(state), state.shape[0]
        groups = np.arange(cells, dtype=np.int32) // COARSE
        far = self.far(ops.segment_sum(active, groups, cells // COARSE) / COARSE)
        return 0.8 * state + self.update(ops.relu(self.near(active) + ops.take(far, groups, 0)))
