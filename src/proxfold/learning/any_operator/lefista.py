"""LEFISTA (Perdios et al., 2017) for any operator: FISTA with learned thresholds on wavelets.

    xᵢ = Σₖ Ψₖ soft(Ψₖᵀ(z − Aᵀ(Az − y) / ‖A‖²); Wₖ) / q

All layers share the thresholds W, one for each coefficient of each basis.
"""

from collections.abc import Callable

import numpy as np

from proxfold.core.adapters import Linear
from proxfold.core.momentum import fista_momenta
from proxfold.core.ops import Tensor, ops_for, times_operator
from proxfold.core.shrinkage import soft
from proxfold.core.wavelet_frame import WAVELETS, WaveletFrame
from proxfold.learning.parameter import Parameter
from proxfold.learning.unfolded import Unfolded

LEVELS = 2


class GradientDescent:
    """x − γAᵀ(Ax − y), with nothing to learn."""

    def __init__(self, operator: Linear, step: float) -> None:
        self._operator, self._step = operator, step
        self.start_parameters: list[Parameter] = []
        self.parameters: list[Parameter] = []

    def start(self, data: Tensor) -> Tensor:
        """Return γAᵀy."""
        return times_operator(self._operator, self._step * data, adjoint=True)

    def bind(self, data: Tensor) -> Callable[[Tensor], Tensor]:
        """Return the step for this y."""
        return lambda x: x + self.start(data - times_operator(self._operator, x))


class WaveletShrinkage:
    """Soft thresholds in all bases, averaged.

    log W is a term for each level, which learns from few examples, plus one for each coefficient.
    """

    def __init__(self, shape: tuple[int, int], threshold: float) -> None:
        self._frame, self._size = WaveletFrame(shape, LEVELS), shape[0] * shape[1]
        self._within = np.zeros((LEVELS + 1, shape[0], 1, shape[1]), np.float32)
        for within, (height, width) in zip(self._within, self._frame.corners, strict=True):
            within[:height, :, :width] = 1
        # Each level's term adds to those of the finer ones, and the coarsest part is hardly shrunk.
        start = np.array([np.log(threshold), *[-0.5] * (LEVELS - 1), -2])
        self._levels = Parameter(start.reshape(-1, 1, 1, 1), 2.0)
        self._each = Parameter(np.zeros((len(WAVELETS), shape[0], 1, shape[1])), 0.3)
        self.parameters = [self._levels, self._each]

    def __call__(self, values: Tensor) -> Tensor:
        """Return the shrunk signals."""
        ops = ops_for(values)
        thresholds = ops.exp(ops.sum(self._levels.value * self._within, axis=0) + self._each.value)
        coefficients = self._frame.analyse(ops.reshape(values, (-1, self._size)))
        shrunk = self._frame.synthesise(soft(coefficients, thresholds))
        return ops.reshape(shrunk, (-1, *values.shape[1:]))


def lefista(operator: Linear, norm: float, shape: tuple[int, ...], layers: int) -> Unfolded:
    """Return the network for signals of about unit size, with wavelets on their last two axes."""
    height, width = (1, *shape)[-2:]
    shrinkage = WaveletShrinkage((height, width), threshold=0.1)
    descent = GradientDescent(operator, 1 / norm**2)
    return Unfolded([descent], [shrinkage] * layers, poster_momenta(layers), tied=True)


def poster_momenta(layers: int) -> list[float]:
    """Return the poster's momenta, which start one step before FISTA's."""
    return fista_momenta(layers + 1)[1:].tolist()
