"""S and B as matrices: free as in the paper, or computed as in ALISTA."""

from collections.abc import Callable

import numpy as np
from keras import ops

from proxfold.core.backend import Tensor, tensor
from proxfold.core.operators import Dense
from proxfold.learning.parameter import Parameter
from proxfold.learning.unfolded import Descent

# A matrix has so many entries that each may move only a little in a step.
_WEIGHT_UNIT = 0.2
_CORRECTION_UNIT = 0.02


def analytic_weights(matrix: np.ndarray) -> np.ndarray:
    """Return block ALISTA's W, shaped like A: it minimises ‖WᵀA‖_F with Wₙᵀ Aₙ = I in each block.

    The minimiser is Wₙ = (AAᵀ)⁻¹ Aₙ (Aₙᵀ (AAᵀ)⁻¹ Aₙ)⁻¹.
    """
    flat = matrix.reshape(len(matrix), -1).astype(float)
    whitened = np.linalg.pinv(flat).T.reshape(matrix.shape)
    grams = np.einsum("dmn,dkn->nmk", matrix, whitened, optimize=True)
    return np.einsum("dmn,nmk->dkn", whitened, np.linalg.pinv(grams), optimize=True)


class _MatrixDescent(Descent):
    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        self._shape, self._size, self.built = (-1, *shape), int(np.prod(shape)), True

    def _times(self, values: Tensor, matrix: Tensor) -> Tensor:
        """Multiply data or signals by a matrix whose result is a signal."""
        flat = ops.reshape(values, (-1, matrix.shape[0]))
        return ops.reshape(ops.matmul(flat, matrix), self._shape)


class FreeDescent(_MatrixDescent):
    """Sx + By with both matrices learned as they are, from B = 2γAᵀ and S = I − BA."""

    def __init__(self, matrix: np.ndarray, step: float) -> None:
        super().__init__(matrix.shape[1:])
        flat = matrix.reshape(len(matrix), -1)
        self.b = Parameter(step * flat)
        self.s = Parameter(np.eye(self._size) - step * flat.T @ flat)
        self.start_parameters, self.parameters = [self.b], [self.b, self.s]

    def start(self, data: Tensor) -> Tensor:
        """Return By."""
        return self._times(data, self.b.value)

    def bind(self, data: Tensor) -> Callable[[Tensor], Tensor]:
        """Return x ↦ Sx + By."""
        offset, s = self.start(data), self.s.value
        return lambda x: self._times(x, s) + offset


class ResidualDescent(_MatrixDescent):
    """x + γ Wᵀ(y − Ax) with a learned step γ: a layer of block ALISTA.

    If it is free, it also learns W, a factor s on x and a matrix D. Then B = γWᵀ and
    S = sI − BA + D are as free as the paper's, and far easier to train.
    """

    def __init__(self, operator: Dense, weights: np.ndarray, step: float, free: bool) -> None:
        super().__init__(weights.shape[1:])
        flat = weights.reshape(len(weights), -1)
        self._operator, self._free = operator, free
        self.step = Parameter(step, step)
        if free:
            self.w = Parameter(flat, _WEIGHT_UNIT * flat.std())
            self.identity = Parameter(1.0)
            self.d = Parameter(np.zeros((self._size,) * 2), _CORRECTION_UNIT / self._size)
        else:
            self._fixed = tensor(flat)
        self.start_parameters = [self.step, self.w] if free else [self.step]
        self.parameters = [self.step, self.w, self.identity, self.d] if free else [self.step]

    def start(self, data: Tensor) -> Tensor:
        """Return By."""
        return self._times(self.step.value * data, self.w.value if self._free else self._fixed)

    def bind(self, data: Tensor) -> Callable[[Tensor], Tensor]:
        """Return x ↦ Sx + By."""

        def descend(x: Tensor) -> Tensor:
            moved = x + self.start(data - self._operator.forward(x))
            if not self._free:
                return moved
            return moved + (self.identity.value - 1) * x + self._times(x, self.d.value)

        return descend
