"""Proximal gradient descent, unfolded into a network: Algorithms 2 and 3 of the LBISTA paper.

    x̂₁ = η₁(B₁y)
    for i = 2, …, K:    x̂ᵢ = ηᵢ(Sᵢ x̂ᵢ₋₁ + Bᵢ y)

Algorithm 2 ties S and B across the layers, and Algorithm 3 gives each layer its own.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol

from proxfold.core.iteration import Step, iterates
from proxfold.core.momentum import fista_momenta
from proxfold.core.ops import Tensor, ops_for
from proxfold.core.shrinkage import block_soft
from proxfold.learning.architecture import Architecture
from proxfold.learning.layered import Layered
from proxfold.learning.parameter import Parameter


class Descent(Protocol):
    """The linear part of a layer, x ↦ Sx + By.

    Attributes:
        start_parameters: Those of B.
        parameters: Those of B and S.
    """

    start_parameters: list[Parameter]
    parameters: list[Parameter]

    def start(self, data: Tensor) -> Tensor:
        """Return By, which is the whole of it at x = 0."""

    def bind(self, data: Tensor) -> Callable[[Tensor], Tensor]:
        """Return x ↦ Sx + By for this y."""


class Shrinkage(Protocol):
    """The non-linear part of a layer, η."""

    parameters: list[Parameter]

    def __call__(self, values: Tensor) -> Tensor:
        """Return η(values)."""


class Unfolded(Layered):
    """A network of the parts that are passed in.

    Args:
        descents: One that all layers share, or one for each.
        shrinkages: One for each layer.
        momenta: For each layer, how far it extrapolates x̂ᵢ₋₁. By default none does.
        tied: Whether the layers share their descent.
    """

    def __init__(
        self,
        descents: Sequence[Descent],
        shrinkages: Sequence[Shrinkage],
        momenta: Sequence[float] | None = None,
        *,
        tied: bool,
    ) -> None:
        self.descents, self.shrinkages, self.layers = descents, shrinkages, len(shrinkages)
        self._momenta = [momentum or None for momentum in momenta or [0] * self.layers]
        self._tied = tied
        # Files hold all thresholds, and then all ridges.
        by_kind = zip(*(shrinkage.parameters for shrinkage in shrinkages), strict=True)
        self.parameters = [p for descent in descents for p in descent.parameters]
        self.parameters += dict.fromkeys(p for kind in by_kind for p in kind)

    def estimates(self, data: Tensor, depth: int | None = None) -> Iterator[Tensor]:
        """Yield x̂₁, x̂₂ and so on."""
        return iterates(self._steps(data, depth or self.layers), start=0.0)

    def _steps(self, data: Tensor, depth: int) -> Iterator[Step]:
        yield Step(lambda _: self.descents[0].start(data), self.shrinkages[0])
        descend = [descent.bind(data) for descent in self.descents[:depth]]
        for i in range(1, depth):
            yield Step(descend[0 if self._tied else i], self.shrinkages[i], self._momenta[i])

    def estimate(self, data: Tensor, depth: int) -> Tensor:
        """Return x̂ after this many layers. Algorithm 2 calls By the estimate of depth 0."""
        return super().estimate(data, depth) if depth else self.descents[0].start(data)

    def own_parameters(self, depth: int) -> list[Parameter]:
        """Return the paper's V⁽ⁱ⁾: the parameters that only the layer at this depth uses."""
        if depth == 0:
            return []
        return self.shrinkages[depth - 1].parameters + ([] if self._tied else self._linear(depth))

    def used_parameters(self, depth: int) -> list[Parameter]:
        """Return the part of the paper's V that the estimate at this depth depends on."""
        own = [p for layer in range(depth + 1) for p in self.own_parameters(layer)]
        return own + self._linear(depth) if self._tied else own

    def _linear(self, depth: int) -> list[Parameter]:
        descent = self.descents[0 if self._tied else depth - 1]
        return descent.parameters if depth > 1 else descent.start_parameters


class BlockShrinkage:
    """η_λ of equation 6, with a learned λ.

    Args:
        threshold: λ.
        ridge: λ₂ of the elastic net, if it has one.
        nonnegative: Clip at zero first.
        blocks: The (block size, positions) of a signal that comes in another shape.
    """

    def __init__(
        self,
        threshold: Parameter,
        ridge: Parameter | None = None,
        nonnegative: bool = False,
        blocks: tuple[int, int] | None = None,
    ) -> None:
        self.threshold, self.ridge = threshold, ridge
        self._nonnegative, self._blocks = nonnegative, blocks
        self.parameters = [threshold, ridge] if ridge else [threshold]

    def __call__(self, values: Tensor) -> Tensor:
        """Return the values with each block shortened."""
        ops, ridge = ops_for(values), self.ridge and self.ridge.value
        shrink = partial(
            block_soft,
            threshold=abs(self.threshold.value),
            ridge=ridge,
            nonnegative=self._nonnegative,
        )
        if self._blocks is None:
            return shrink(values)
        return ops.reshape(
            shrink(ops.reshape(values, (-1, *self._blocks))), (-1, *values.shape[1:])
        )


def block_network(
    architecture: Architecture,
    new_descent: Callable[[], Descent],
    threshold: float,
    threshold_unit: float = 1.0,
    blocks: tuple[int, int] | None = None,
) -> Unfolded:
    """Return LBISTA or one of its relatives.

    Args:
        architecture: The kind and the depth.
        new_descent: Makes one pair of S and B at its initial values.
        threshold: The initial λ of every layer.
        threshold_unit: See ``Parameter``.
        blocks: See ``BlockShrinkage``.
    """
    layers, tied = architecture.layers, architecture.tied
    shrinkages = [
        BlockShrinkage(
            Parameter(threshold, threshold_unit),
            Parameter(0.0) if architecture.has_ridge else None,
            architecture.clips and layer == 0,
            blocks,
        )
        for layer in range(layers)
    ]
    momenta = fista_momenta(layers).tolist() if architecture.accelerated else None
    descents = [new_descent() for _ in range(1 if tied else layers)]
    return Unfolded(descents, shrinkages, momenta, tied=tied)
