"""The proximal-gradient iteration behind every solver and unfolded network.

    z  = xᵢ₋₁ + αᵢ (xᵢ₋₁ − xᵢ₋₂)       extrapolate
    r  = Sᵢ z + Bᵢ y                    descend
    xᵢ = ηᵢ(r)                          shrink

BISTA, FISTA, the elastic net, LBISTA, ALISTA and LEFISTA differ only in these three parts, and in
which of their parameters are learned.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from proxfold.core.ops import Tensor


class Step(NamedTuple):
    """One iteration, or one layer.

    Attributes:
        descend: z ↦ Sz + By, a gradient step on the data term or its learned stand-in.
        shrink: η, the proximal map of the penalty.
        momentum: α, or None for no extrapolation.
    """

    descend: Callable[[Tensor], Tensor]
    shrink: Callable[[Tensor], Tensor]
    momentum: Tensor | None = None

    def __call__(self, current: Tensor, previous: Tensor) -> Tensor:
        """Return the next iterate."""
        return self.shrink(self.descend(extrapolate(current, previous, self.momentum)))


def extrapolate(current: Tensor, previous: Tensor, momentum: Tensor | None) -> Tensor:
    """Return z, which lies beyond the current iterate as seen from the previous one."""
    if momentum is None:
        return current
    # Working in place spares NumPy two large temporary arrays.
    point = current - previous
    point *= momentum
    point += current
    return point


def iterates(steps: Iterable[Step], start: Tensor) -> Iterator[Tensor]:
    """Yield the iterate after each step."""
    current = previous = start
    for step in steps:
        current, previous = step(current, previous), current
        yield current
