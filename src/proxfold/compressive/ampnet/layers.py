"""The parts that both stages of the denoiser are built from.

Features have the shape (batch, height, width, channels).
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from proxfold.core.ops import Ops

type Values = Any
"""An array or a tensor, as suits the operations."""


class Weight(NamedTuple):
    """The shape of a weight, and the normal distribution from which training starts it."""

    shape: tuple[int, ...]
    mean: float = 0.0
    spread: float = 0.0


type Weights = Callable[[Weight], Values]
"""Supplies each weight in turn: a new variable, or the next array of a model file."""


class Convolution:
    """A convolution whose kernel is kept as a matrix, which is the form that Muon optimises."""

    def __init__(
        self, weights: Weights, inputs: int, outputs: int, size: int = 3, gain: float = 1.0
    ) -> None:
        self._shape, taps = (size, size, inputs, outputs), size * size * inputs
        self.kernel = weights(Weight((taps, outputs), spread=gain / np.sqrt(taps)))
        self.bias = weights(Weight((outputs,)))

    def __call__(self, ops: Ops, features: Values) -> Values:
        """Convolve, keeping the size."""
        result = ops.conv(features, ops.reshape(self.kernel, self._shape), padding="same")
        result += self.bias
        return result


class Residual:
    """Two convolutions around a rectifier, added to their input."""

    def __init__(self, weights: Weights, width: int) -> None:
        self.first = Convolution(weights, width, width, gain=1.4)
        self.second = Convolution(weights, width, width, gain=0.2)

    def __call__(self, ops: Ops, features: Values) -> Values:
        """Return the corrected features."""
        return features + self.second(ops, ops.relu(self.first(ops, features)))


def fold(ops: Ops, image: Values, factor: int) -> Values:
    """Move squares of pixels into channels."""
    _, height, width, channels = image.shape
    rows, columns = height // factor, width // factor
    squares = ops.reshape(image, (-1, factor, columns, factor * channels))
    squares = ops.transpose(squares, (0, 2, 1, 3))
    return ops.reshape(squares, (-1, rows, columns, factor**2 * channels))


def unfold(ops: Ops, features: Values, factor: int) -> Values:
    """Undo ``fold``."""
    _, rows, columns, channels = features.shape
    squares = ops.reshape(features, (-1, columns, factor, channels // factor))
    squares = ops.transpose(squares, (0, 2, 1, 3))
    return ops.reshape(squares, (-1, rows * factor, columns * factor, channels // factor**2))


def enlarged(ops: Ops, image: Values, factor: int) -> Values:
    """Interpolate an image to a multiple of its size."""
    return ops.image.resize(image, (image.shape[1] * factor, image.shape[2] * factor))
