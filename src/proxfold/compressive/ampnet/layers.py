"""The parts that both stages of the denoiser are built from.

Features have the shape (batch, height, width, channels).
"""

import keras
import numpy as np
from keras import ops

from proxfold.core.backend import Tensor


class Convolution(keras.Layer):
    """A convolution whose kernel is kept as a matrix, which is the form that Muon optimises."""

    def __init__(self, inputs: int, outputs: int, size: int = 3, gain: float = 1.0) -> None:
        super().__init__()
        self._shape = (size, size, inputs, outputs)
        spread = keras.initializers.RandomNormal(stddev=gain / np.sqrt(size * size * inputs))
        self.kernel = self.add_weight(shape=(size * size * inputs, outputs), initializer=spread)
        self.bias = self.add_weight(shape=(outputs,), initializer="zeros")
        self.built = True

    def call(self, features: Tensor) -> Tensor:
        """Convolve, keeping the size."""
        return ops.conv(features, ops.reshape(self.kernel, self._shape), padding="same") + self.bias


class Residual(keras.Layer):
    """Two convolutions around a rectifier, added to their input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = Convolution(width, width, gain=1.4)
        self.second = Convolution(width, width, gain=0.2)
        self.built = True

    def call(self, features: Tensor) -> Tensor:
        """Return the corrected features."""
        return features + self.second(ops.relu(self.first(features)))


def fold(image: Tensor, factor: int) -> Tensor:
    """Move squares of pixels into channels."""
    _, height, width, channels = image.shape
    rows, columns = height // factor, width // factor
    squares = ops.reshape(image, (-1, factor, columns, factor * channels))
    squares = ops.transpose(squares, (0, 2, 1, 3))
    return ops.reshape(squares, (-1, rows, columns, factor**2 * channels))


def unfold(features: Tensor, factor: int) -> Tensor:
    """Undo ``fold``."""
    _, rows, columns, channels = features.shape
    squares = ops.reshape(features, (-1, columns, factor, channels // factor))
    squares = ops.transpose(squares, (0, 2, 1, 3))
    return ops.reshape(squares, (-1, rows * factor, columns * factor, channels // factor**2))


def enlarged(image: Tensor, factor: int) -> Tensor:
    """Interpolate an image to a multiple of its size."""
    return ops.image.resize(image, (image.shape[1] * factor, image.shape[2] * factor))
