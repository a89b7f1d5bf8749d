"""S and B as matrices: free as in the paper, or computed as in ALISTA."""

from collections.abc import Callable

import numpy as np

from proxfold.core.operators import Dense
from proxfold.core.ops import Constant, Tensor, ops_for, times_matrix
from proxfold.learning.parameter import Parameter

# A matrix has so many entries that each may move only a little in a step.
_WEIGHT_UNIT = 0.2
_CORRECTION_UNIT = 0.02


def analytic_weights(matrix: np.ndarray, ridge: float = 0.0) -> np.ndarray:
    """Return block ALISTA's W, shaped like A: it minimises ‖WᵀA‖_F with Wₙᵀ Aₙ = I in each block.

    The minimiser is Wₙ = (AAᵀ)⁻¹ Aₙ (Aₙᵀ (AAᵀ)⁻¹ Aₙ)⁻¹. A ridge on AAᵀ keeps it from amplifying
    the noise, as it would under a blur.
    """
    flat = matrix.reshape(len(matrix), -1).astype(float)
    left, values, right = np.linalg.svd(flat, full_matrices=False)
    whitened = (left * values / (values**2 + ridge + 1e-20) @ right).reshape(matrix.shape)
    grams = np.einsum("dmn,dkn->nmk", matrix, whitened, optimize=True)
    return np.einsum("dmn,nmk->dkn", whitened, np.linalg.pinv(grams), optimize=True)


def _times(values: Tensor, matrix: Tensor | Constant, shape: tuple[int, ...]) -> Tensor:
    """Multiply data or signals by a matrix, and return signals of this shape."""
    ops, matrix = ops_for(values), matrix.like(values) if isinstance(matrix, Constant) else matrix
    flat = ops.reshape(values, (-1, matrix.shape[0]))
    return ops.reshape(times_matrix(flat, matrix), (-1, *shape))


class FreeDescent:
    """Sx + By with both matrices learned as they are, from B = 2γAᵀ and S = I − BA."""

    def __init__(self, matrix: np.ndarray, step: float) -> None:
        flat, self._shape = matrix.reshape(len(matrix), -1), matrix.shape[1:]
        self.b = Parameter(step * flat)
        self.s = Parameter(np.eye(flat.shape[1]) - step * flat.T @ flat)
        self.start_parameters, self.parameters = [self.b], [self.b, self.s]

    def start(self, data: Tensor) -> Tensor:
        """Return By."""
        return _times(data, self.b.value, self._shape)

    def bind(self, data: Tensor) -> Callable[[Tensor], Tensor]:
        """Return x ↦ Sx + By."""
        offset, s = self.start(data), self.s.value
        return lambda x: _times(x, s, self._shape) + offset


class ResidualDescent:
    """x + γ Wᵀ(y − Ax) with a learned step γ: a layer of block ALISTA.

    If it is free, it also learns W, a factor s on x and a matrix D. Then B = γWᵀ and
    S = sI − BA + D are as free as the paper's, and far easier to train.

    Args:
        operator: A.
        weights: The first W, shaped like A.
        step: The first γ.
        free: Whether to learn the matrices too.
        shape: Of one set's signal, if A acts on each of several shots.
    """

    def __init__(
        self,
        operator: Dense,
        weights: np.ndarray,
        step: float,
        free: bool,
        shape: tuple[int, ...] = (),
    ) -> None:
        flat, self._shape = weights.reshape(len(weights), -1), shape or weights.shape[1:]
        size = flat.shape[1]
        self._operator, self._free = operator, free
        self.step = Parameter(step, step)
        if free:
            self.w = Parameter(flat, _WEIGHT_UNIT * flat.std())
            self.identity = Parameter(1.0)
            self.d = Parameter(np.zeros((size, size), np.float32), _CORRECTION_UNIT / size)
        else:
            self._fixed = Constant(flat.astype(np.float32))
        self.start_parameters = [self.step, self.w] if free else [self.step]
        self.parameters = [self.step, self.w, self.identity, self.d] if free else [self.step]

    def start(self, data: Tensor) -> Tensor:
        """Return By."""
        weights = self.w.value if self._free else self._fixed
        return _times(self.step.value * data, weights, self._shape)

    def bind(self, data: Tensor) -> Callable[[Tensor], Tensor]:
        """Return x ↦ Sx + By."""

        def descend(x: Tensor) -> Tensor:
            moved = x + self.start(data - self._operator.forward(x))
            if not self._free:
                return moved
            return moved + (self.identity.value - 1) * x + _times(x, self.d.value, self._shape)

        return descend
