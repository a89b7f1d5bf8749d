"""Block shrinkage unfolded into a network: Algorithms 2 and 3 of the LBISTA paper."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import keras
from keras import ops

from proxfold.core.backend import Tensor
from proxfold.core.iteration import Step, iterates
from proxfold.core.momentum import fista_momenta
from proxfold.core.shrinkage import block_soft
from proxfold.learning.architecture import Architecture
from proxfold.learning.parameter import Parameter


class Descent(keras.Layer):
    """The learned linear part of a layer, x ↦ Sx + By. Each application has its own.

    Attributes:
        start_parameters: Those of B.
        parameters: Those of B and S.
    """

    start_parameters: list[Parameter]
    parameters: list[Parameter]

    def start(self, data: Tensor) -> Tensor:
        """Return By, which is the whole of it at x = 0."""
        raise NotImplementedError

    def bind(self, data: Tensor) -> Callable[[Tensor], Tensor]:
        """Return x ↦ Sx + By for this y."""
        raise NotImplementedError


class Unfolded(keras.Model):
    """x̂ᵢ = η_λᵢ(Sᵢ x̂ᵢ₋₁ + Bᵢ y) for i = 1 … K, from x̂₀ = 0.

    Args:
        architecture: The kind and the depth.
        new_descent: Makes one pair of S and B at its initial values.
        threshold: The initial λ of every layer.
        threshold_unit: See ``Parameter``.
    """

    def __init__(
        self,
        architecture: Architecture,
        new_descent: Callable[[], Descent],
        threshold: float,
        threshold_unit: float = 1.0,
    ) -> None:
        super().__init__()
        self.architecture = architecture
        layers = range(architecture.layers)
        self.descents = [new_descent() for _ in (layers[:1] if architecture.tied else layers)]
        self.thresholds = [Parameter(threshold, threshold_unit) for _ in layers]
        self.ridges = [Parameter(0.0) for _ in layers if architecture.has_ridge]
        self.built = True

    def call(self, data: Tensor) -> Tensor:
        """Return the last layer's estimate."""
        return self.estimate(data, self.architecture.layers)

    def estimate(self, data: Tensor, depth: int) -> Tensor:
        """Return x̂ after this many layers. Algorithm 2 calls By the estimate of depth 0."""
        if depth == 0:
            return self.descents[0].start(data)
        return deque(self.estimates(data, depth), maxlen=1)[0]

    def estimates(self, data: Tensor, depth: int | None = None) -> Iterator[Tensor]:
        """Yield x̂₁, x̂₂ and so on."""
        return iterates(self._steps(data, depth or self.architecture.layers), start=None)

    def _steps(self, data: Tensor, depth: int) -> Iterator[Step]:
        kind = self.architecture
        descents = [descent.bind(data) for descent in self.descents[:depth]]
        for layer, momentum in enumerate(fista_momenta(depth).tolist()):
            shrink = partial(
                block_soft,
                threshold=ops.abs(self.thresholds[layer].value),
                ridge=self.ridges[layer].value if kind.has_ridge else None,
                nonnegative=kind.clips and layer == 0,
            )
            if layer == 0:
                yield Step(lambda _: self.descents[0].start(data), shrink)
            else:
                descend = descents[0 if kind.tied else layer]
                yield Step(descend, shrink, momentum if kind.accelerated and momentum else None)

    def own_parameters(self, depth: int) -> Sequence[Parameter]:
        """Return the paper's V⁽ⁱ⁾: the parameters that only the layer at this depth uses."""
        if depth == 0:
            return []
        own = [self.thresholds[depth - 1], *self.ridges[depth - 1 : depth]]
        return own if self.architecture.tied else own + self._linear(depth)

    def used_parameters(self, depth: int) -> Sequence[Parameter]:
        """Return the part of the paper's V that the estimate at this depth depends on."""
        own = [p for layer in range(depth + 1) for p in self.own_parameters(layer)]
        return own + self._linear(depth) if self.architecture.tied else own

    def _linear(self, depth: int) -> list[Parameter]:
        descent = self.descents[0 if self.architecture.tied else depth - 1]
        return list(descent.parameters if depth > 1 else descent.start_parameters)
