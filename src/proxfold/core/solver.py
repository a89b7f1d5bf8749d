"""The papers' classical solvers, which take a fixed number of steps of a fixed length."""

from collections.abc import Iterable, Iterator

import numpy as np

from proxfold.core.classical import Classical
from proxfold.core.operators import Operator
from proxfold.core.penalties import Group
from proxfold.core.proximal_gradient import ProximalGradient


class Solver:
    """Runs one classical method on one operator, in single precision.

    Algorithm 1's step is x ← η_λ(x − 2γ Aᵀ(Ax − y)), on signals of (..., block size, positions).

    Attributes:
        rate: The step's length, 2γ.
    """

    def __init__(self, operator: Operator, settings: Classical) -> None:
        self.operator, self.settings = operator, settings
        self.rate = settings.step / float(operator.norm) ** 2

    def __call__(self, data: np.ndarray, threshold: float | None = None) -> np.ndarray:
        """Return the last iterate, with another threshold than the settings' if one is given."""
        return self.start(data, threshold).advance(self.settings.steps)

    def iterates(
        self, data: np.ndarray, counts: Iterable[int], threshold: float | None = None
    ) -> Iterator[np.ndarray]:
        """Yield the iterate after each of these rising numbers of steps, starting from zero."""
        run = self.start(data, threshold)
        for count in counts:
            if not run.steps <= count <= self.settings.steps:
                raise ValueError(f"counts must rise, and end by step {self.settings.steps}")
            yield run.advance(count - run.steps)

    def start(
        self, data: np.ndarray, threshold: float | None = None, adaptive: bool = False
    ) -> ProximalGradient:
        """Return the iteration at x = 0. An adaptive one has the same optimum."""
        settings, data = self.settings, np.asarray(data)
        pull = np.asarray(self.operator.adjoint(data.astype(_single(data))))
        kind, level = _single(pull), settings.threshold if threshold is None else threshold
        start: np.ndarray = np.zeros(pull.shape, kind)
        penalty = Group(
            level / self.rate, ridge=settings.ridge / self.rate, nonnegative=settings.nonnegative
        )
        return ProximalGradient(
            self.operator,
            np.ascontiguousarray(data, np.result_type(_single(data), kind)),
            penalty.prepared(start, 2),
            start,
            sets=start.ndim - 2,
            rate=None if adaptive else self.rate,
            accelerated=settings.accelerated,
        )


def _single(values: np.ndarray) -> type:
    return np.complex64 if np.iscomplexobj(values) else np.float32
