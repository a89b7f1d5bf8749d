"""A trainable quantity with a unit of its own."""

import keras
import numpy as np
from numpy.typing import ArrayLike

from proxfold.core.backend import Tensor


class Parameter(keras.Layer):
    """A value that is stored in multiples of a fixed unit.

    Adam moves every weight by about the learning rate, whatever its size. With a unit near the
    value's size, one rate suits thresholds of 0.001 and gains of 100. A unit of 1 is plain Adam.
    """

    def __init__(self, start: ArrayLike, unit: ArrayLike = 1.0) -> None:
        super().__init__()
        start, unit = np.asarray(start, np.float32), np.asarray(unit, np.float32)
        self.multiple = self.add_weight(shape=start.shape, initializer="zeros")
        self.unit = self.add_weight(shape=unit.shape, initializer="zeros", trainable=False)
        self.multiple.assign(start / unit)
        self.unit.assign(unit)
        self.built = True

    @property
    def value(self) -> Tensor:
        """The quantity itself."""
        return self.multiple * self.unit
