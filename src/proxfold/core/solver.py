"""The classical solvers: the shared iteration with the same parts in every step."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np
from keras import ops

from proxfold.core.backend import Tensor, array, compiled, tensor
from proxfold.core.classical import Classical
from proxfold.core.iteration import Step
from proxfold.core.momentum import fista_momenta
from proxfold.core.operators import Operator
from proxfold.core.shrinkage import block_soft


class Solver:
    """Runs one classical method on one operator, compiled once for each shape of data.

    Attributes:
        rate: The step's length, 2γ.
        momenta: FISTA's α for each step.
    """

    def __init__(self, operator: Operator, settings: Classical) -> None:
        self.operator, self.settings = operator, settings
        self.rate = settings.step / operator.norm**2
        self.momenta = tensor(fista_momenta(settings.steps))
        self._start = compiled(lambda data: ops.zeros_like(operator.adjoint(data)))
        self._advance = compiled(self._loop, fuse=True)

    def __call__(self, data: np.ndarray, threshold: float | None = None) -> np.ndarray:
        """Return the last iterate, with another threshold than the settings' if one is given."""
        return next(self.iterates(data, [self.settings.steps], threshold))

    def iterates(
        self, data: np.ndarray, counts: Iterable[int], threshold: float | None = None
    ) -> Iterator[np.ndarray]:
        """Yield the iterate after each of these rising numbers of steps, starting from zero."""
        y = tensor(data)
        level = tensor(self.settings.threshold if threshold is None else threshold)
        state = (self._start(y),) * 2
        for first, last in itertools.pairwise([0, *counts]):
            if not first <= last <= self.settings.steps:
                raise ValueError(f"counts must rise, and end by step {self.settings.steps}")
            state = self._advance(state, y, level, np.array([first, last], np.int32))
            yield array(state[0])

    def step(self, data: Tensor, threshold: Tensor, momentum: Tensor) -> Step:
        """Return Algorithm 1's step, x ← η_λ(x − 2γ Aᵀ(Ax − y)), or one of its variants."""
        operator, settings = self.operator, self.settings
        return Step(
            descend=lambda x: x - operator.adjoint(self.rate * (operator.forward(x) - data)),
            shrink=lambda x: block_soft(x, threshold, settings.ridge or None, settings.nonnegative),
            momentum=momentum if settings.accelerated else None,
        )

    def _loop(self, state: Tensor, data: Tensor, threshold: Tensor, span: Tensor) -> Tensor:
        def advance(index: Tensor, state: Tensor) -> Tensor:
            step = self.step(data, threshold, self.momenta[index])
            # Without momentum, carrying the previous iterate along would only cost a copy.
            return step(*state), state[0 if self.settings.accelerated else 1]

        def advance_twice(pair: Tensor, state: Tensor) -> Tensor:
            return advance(span[0] + 2 * pair + 1, advance(span[0] + 2 * pair, state))

        if not self.settings.accelerated:
            return ops.fori_loop(span[0], span[1], advance, state)
        # After two steps each iterate is back in its own buffer, so that neither is copied.
        pairs = (span[1] - span[0]) // 2
        state = ops.fori_loop(0, pairs, advance_twice, state)
        return ops.fori_loop(span[0] + 2 * pairs, span[1], advance, state)
