"""Message passing with a variance γ for each block: sparse Bayesian learning, unfolded.

    descend   P = (AΓAᵀ + σ²I)⁻¹      q = AᵀPy      s = diag(AᵀPA)      x = Γq
    shrink    γ ← γ (q² / s) wᵃ       σ² ← σ² ‖Py‖² / tr P

w is the probability that a block is active, given r = q / s with the variance τ² = 1 / s − γ.
Under a wide blur, one variance for all blocks cannot tell close spikes apart in ten layers. This
can, at the price of an M × M inverse for each set and layer.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from proxfold.core.ops import Constant, Tensor, ops_for, times_matrix
from proxfold.learning.message_passing.corrected import Corrected, level_of
from proxfold.learning.message_passing.statistics import Statistics

# For data of unit size. It keeps the inverse within reach of single precision.
_LEAST_NOISE = 1e-5


class _Corrections(NamedTuple):
    """What one layer learns.

    Attributes:
        noise: A factor on σ².
        sharpness: A factor on the log-odds of w.
        pruning: a.
        bias: Adds to the log-odds.
        haste: Lengthens the step on γ where the data do not yet pin x down.
        pull: Moves the γ of active blocks towards the examples' power.
        trust: The share of the change in σ², as a logarithm, that is followed.
    """

    noise: Tensor
    sharpness: Tensor
    pruning: Tensor
    bias: Tensor
    haste: Tensor
    pull: Tensor
    trust: Tensor


# A step of training is dear, so the layers start near what they learned for a Ricker wavelet.
_DEPTHS = (0, 1 / 3, 2 / 3, 8 / 9, 1)
_STARTS = _Corrections(
    noise=(0, 0, -1, -1, 0),
    sharpness=(-0.3, 0.2, -0.1, -0.3, -0.6),
    pruning=(-2.8, -0.8, -0.6, -0.6, -1.5),
    bias=(-1, -3, -2, 0, 2),
    haste=(0, 0.5, 0.6, 0.7, 0.2),
    pull=(0, -0.3, -0.4, 0.6, 0),
    trust=(0.7, 0.5, 0.8, 0.8, 0.5),
)


class BlockVariances(Corrected):
    """The network for a matrix whose columns were divided by the scales."""

    units, positive = _Corrections(2.0, 1.5, 2.0, 4.0, 1.0, 0.7, 0.7), 3

    def __init__(
        self,
        matrix: np.ndarray,
        statistics: Statistics,
        layers: int,
        blocks: tuple[int, int],
        scales: np.ndarray,
    ) -> None:
        depths = np.linspace(0, 1, layers)
        starts = zip(*(np.interp(depths, _DEPTHS, each) for each in _STARTS), strict=True)
        super().__init__(list(starts), statistics, blocks, scales)
        self._matrix, self._transposed, self._eye = (
            Constant(np.ascontiguousarray(each, np.float32))
            for each in (matrix, matrix.T, np.eye(len(matrix)))
        )
        self._within = matrix.shape[1] // blocks[1]
        self._column_power = float(np.mean(np.sum(matrix**2, axis=0)))

    @property
    def cost(self) -> int:
        """About how many multiplications a layer takes for each set."""
        return cost_of(*self._matrix.array.shape)

    def estimates(self, data: Tensor, depth: int | None = None) -> Iterator[Tensor]:
        """Yield x̂₁, x̂₂ and so on."""
        ops, known, level = ops_for(data), self._statistics, level_of(data)
        matrix, eye = self._matrix.like(data), self._eye.like(data)
        data, noise = data / level, ops.zeros_like(level) + known.noise
        variances = ops.zeros_like(level) + np.full(
            self._blocks[1], known.share * known.power, "f4"
        )
        for learned in self._learned(depth):
            each, assumed = self._spread(variances), learned.noise * noise + _LEAST_NOISE
            precision = ops.inv(times_matrix(each * matrix, self._transposed) + assumed * eye)
            weighted = ops.matmul(data, precision)
            q = times_matrix(weighted, matrix)
            s = ops.sum(times_matrix(precision, matrix) * matrix, axis=1, keepdims=True)
            s, estimate = ops.maximum(self._by_block(s), 1e-12), each * q
            if known.nonnegative:
                estimate, q = ops.relu(estimate), ops.maximum(q, -0.3 * q)

            surprise = self._by_block(q * q) / s + 1e-6
            # τ² is at least what it would be if all other blocks were known.
            doubt = ops.maximum(1 - variances * s, s * assumed / self._column_power)
            active = self._activity(surprise / doubt, doubt / s, learned)
            kept = active + (1 - active) * ops.exp(-learned.pruning)
            yield estimate * self._spread(kept) * level * self._unscale

            logs = ops.log(variances) + (1 + learned.haste * doubt) * ops.log(surprise)
            logs += learned.pull * active * (math.log(known.power) - logs)
            logs += learned.pruning * ops.log(active + 1e-6)
            variances = ops.exp(ops.clip(logs, -20.0, math.log(100 * known.power)))
            left = ops.mean(weighted * weighted, axis=(1, 2), keepdims=True)
            expected = ops.sum(precision * eye, axis=(1, 2), keepdims=True) / eye.shape[0]
            noise = noise * ops.maximum(left / expected, 1e-6) ** learned.trust

    def _activity(self, strength: Tensor, noise: Tensor, learned: _Corrections) -> Tensor:
        """Return w, from r² / τ² and τ²."""
        ops, known = ops_for(strength), self._statistics
        evidence = strength * known.power / (known.power + noise) - ops.log1p(known.power / noise)
        odds = self._blocks[0] / 2 * evidence + math.log(known.share / (1 - known.share))
        return ops.sigmoid(learned.sharpness * odds + learned.bias)

    def _by_block(self, values: Tensor) -> Tensor:
        """Map (sets, rows, N) to the means over each block, (sets, 1, positions)."""
        ops, shape = ops_for(values), (-1, values.shape[1] * self._within, self._blocks[1])
        return ops.mean(ops.reshape(values, shape), axis=1, keepdims=True)

    def _spread(self, values: Tensor) -> Tensor:
        """Map (sets, 1, positions) to (sets, 1, N)."""
        return ops_for(values).concatenate([values] * self._within, axis=-1)


def cost_of(measurements: int, size: int) -> int:
    """Return about how many multiplications a layer takes for each set."""
    return 2 * measurements**2 * (measurements + size)
