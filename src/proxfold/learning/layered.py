"""What training and model files need of an unfolded network."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from proxfold.core.ops import Tensor
from proxfold.learning.parameter import Parameter, assign


class Layered(ABC):
    """A network that has an estimate after each layer. It runs on arrays and on tensors.

    Attributes:
        layers: K.
        parameters: All that it learns, in the order in which files hold them.
    """

    layers: int
    parameters: list[Parameter]

    def __call__(self, data: Tensor) -> Tensor:
        """Return the last layer's estimate."""
        return self.estimate(data, self.layers)

    def estimate(self, data: Tensor, depth: int) -> Tensor:
        """Return x̂ after this many layers."""
        return deque(self.estimates(data, depth), maxlen=1)[0]

    @abstractmethod
    def estimates(self, data: Tensor, depth: int | None = None) -> Iterator[Tensor]:
        """Yield x̂₁, x̂₂ and so on."""

    @abstractmethod
    def used_parameters(self, depth: int) -> list[Parameter]:
        """Return the part of the LBISTA paper's V that the estimate at this depth depends on."""

    @abstractmethod
    def own_parameters(self, depth: int) -> list[Parameter]:
        """Return the paper's V⁽ⁱ⁾: the parameters that only the layer at this depth uses."""

    @property
    def weights(self) -> list[np.ndarray]:
        """Each parameter's multiple, followed by its unit."""
        return [part for each in self.parameters for part in (each.multiple, each.unit)]

    @weights.setter
    def weights(self, values: Sequence[np.ndarray]) -> None:
        assign(self.parameters, values[::2])
        for parameter, unit in zip(self.parameters, values[1::2], strict=True):
            parameter.unit = unit
