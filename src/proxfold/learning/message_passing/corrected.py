"""What the two message-passing networks share: theory, and a few corrections in each layer."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from proxfold.core.ops import Tensor, ops_for
from proxfold.learning.layered import Layered
from proxfold.learning.message_passing.statistics import Statistics
from proxfold.learning.parameter import Parameter


class Corrected(Layered):
    """A network for signals of shape (sets, shots, N) and data of (sets, shots, M).

    Args:
        starts: Each layer's corrections before training.
        statistics: Of the signals times the scales, and of the noise.
        blocks: The (block size, positions) that one set's signal divides into.
        scales: The lengths by which A's columns were divided, to even them out.

    Attributes:
        units: A named tuple with the unit of each correction; see ``Parameter``.
        positive: This many of the first corrections are learned as their logarithms.
    """

    units: ClassVar[Any]
    positive: ClassVar[int]

    def __init__(
        self,
        starts: Sequence[tuple],
        statistics: Statistics,
        blocks: tuple[int, int],
        scales: np.ndarray,
    ) -> None:
        self.parameters, self.layers = [Parameter(each, self.units) for each in starts], len(starts)
        self._statistics, self._blocks = statistics, blocks
        self._unscale = (1 / scales).astype(np.float32)

    def own_parameters(self, depth: int) -> list[Parameter]:
        """Return the corrections of the layer at this depth."""
        return self.parameters[:depth][-1:]

    def used_parameters(self, depth: int) -> list[Parameter]:
        """Return the corrections of the layers up to this depth."""
        return self.parameters[:depth]

    def _learned(self, depth: int | None) -> Iterator[Any]:
        for parameter in self.parameters[:depth]:
            ops = ops_for(values := parameter.value)
            factors = ops.unstack(ops.exp(values[: self.positive]))
            yield self.units._make([*factors, *ops.unstack(values[self.positive :])])


def level_of(data: Tensor) -> Tensor:
    """Return each set's rms. Working on the data over it makes the result scale with the data."""
    ops = ops_for(data)
    return ops.sqrt(ops.mean(ops.square(data), axis=(1, 2), keepdims=True)) + 1e-30
