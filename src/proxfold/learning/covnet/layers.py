"""What the covariance networks of both cases share: bounded priors, and convolutions."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from proxfold.core.ops import Ops

type Values = Any
"""An array or a tensor, as suits the operations."""

# No position is ever ruled out altogether. That bounds the condition number of the solves.
_FLOOR = 2e-4
_LOG_LIMITS = (-10.0, 3.0)


def variance(ops: Ops, log_variance: Values) -> Values:
    """Return γ, for signals scaled to a variance near 1."""
    return ops.exp(log_variance) + _FLOOR


def corrected(ops: Ops, log_variance: Values, change: Values) -> Values:
    """Return log γ after a learned change."""
    return ops.clip(log_variance + change, *_LOG_LIMITS)


class Kernel(NamedTuple):
    """The size of a convolution, and how much it amplifies before it is trained."""

    taps: int
    inputs: int
    outputs: int
    gain: float


def weight_shapes(kernels: Iterable[Kernel]) -> Iterator[tuple[int, ...]]:
    """Yield the shapes of ``initial_weights``, to check a file before anything is allocated."""
    for taps, inputs, outputs, _ in kernels:
        yield from ((taps * inputs, outputs), (outputs,))


def initial_weights(kernels: Iterable[Kernel], rng: np.random.Generator) -> list[np.ndarray]:
    """Return each convolution's matrix, (taps × inputs, outputs), followed by its bias."""
    weights = []
    for taps, inputs, outputs, gain in kernels:
        matrix = rng.normal(0, gain / np.sqrt(taps * inputs), (taps * inputs, outputs))
        weights += [matrix.astype(np.float32), np.zeros(outputs, np.float32)]
    return weights


class Convolution(NamedTuple):
    """A convolution that mirrors its input at the ends, as an insulated edge mirrors heat.

    Values have the shape (cells, batch, channels). With the cells first it is a gather of whole
    rows and one matrix product, whose gradient is quicker on a CPU than that of ``ops.conv``.
    """

    ops: Ops
    matrix: Values
    bias: Values

    def __call__(self, values: Values) -> Values:
        """Return the values with other channels."""
        ops, (cells, _, channels), (size, outputs) = self.ops, values.shape, self.matrix.shape
        if (taps := size // channels) > 1:
            mirrored = _mirrored(cells, taps // 2)
            shifted = [ops.take(values, mirrored[i : i + cells], 0) for i in range(taps)]
            values = ops.concatenate(shifted, axis=-1)
        flat = ops.matmul(ops.reshape(values, (-1, size)), self.matrix)
        return ops.reshape(flat + self.bias, (cells, -1, outputs))


@functools.lru_cache(maxsize=64)
def _mirrored(cells: int, margin: int) -> np.ndarray:
    return np.pad(np.arange(cells, dtype=np.int32), margin, "symmetric")


def convolutions(ops: Ops, weights: Sequence[Values]) -> list[Convolution]:
    """Pair weights that are in the order of ``initial_weights``."""
    return [Convolution(ops, *pair) for pair in zip(weights[::2], weights[1::2], strict=True)]
