"""Learned vector message passing (Borgerding, Schniter and Rangan, arXiv 1612.01183).

A layer turns a guess z, whose error has the variance v, into an estimate x and the next guess:

    descend       r = z + Aᵀ(AAᵀ + ρI)⁻¹(y − Az) / c    ρ = σ² / v, and c makes r unbiased
    shrink        x = g r sigmoid(κ (‖r‖ / λ − 1))      for each block
    extrapolate   z ← z + β ((x − αr) / (1 − α) − z)    α = mean ∂x/∂r

The length of the descent tells the variance τ² of r's error. That sets the Wiener gain g, and the
threshold λ at which a block is as likely active as not. Taking αr away makes the error of z
independent of the error of r, as the next descent assumes. Theory gives these values for large
random matrices, and each layer learns a few corrections to them.

Only the first ρ comes from the examples, and all else from the data at hand. So the result scales
with the data, and more noise than in training raises the thresholds.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from proxfold.core.ops import Tensor, energy, ops_for
from proxfold.learning.message_passing.corrected import Corrected, level_of
from proxfold.learning.message_passing.statistics import Statistics
from proxfold.learning.message_passing.wiener import BySvd, Wiener

# Keeps roots and logarithms finite, for signals of about unit size.
_TINY = 1e-14
_MOST_RIDGE = 1e6


class _Corrections(NamedTuple):
    """What one layer learns.

    Attributes:
        ridge: A factor on ρ.
        noise: A factor on τ².
        divergence: A factor on α.
        width: A factor on the part of λ² that comes from the spread of the active values.
        sharpness: κ, for single values.
        caution: Moves τ² towards the descent's whole mean square, for errors that are uneven.
        relaxation: β.
        momentum: Adds this much of z's last move.
        trust: The share of the predicted fall in v, as a logarithm, that the next ρ follows.
    """

    ridge: Tensor
    noise: Tensor
    divergence: Tensor
    width: Tensor
    sharpness: Tensor
    caution: Tensor
    relaxation: Tensor
    momentum: Tensor
    trust: Tensor


_START = _Corrections(0.0, 0.1, 0.2, 0.0, math.log(6), 0.0, 1.05, 0.0, 0.6)
# A large operator gets few steps of training, too few to tame a start that overshoots under a blur.
_DAMPED_START = _START._replace(noise=0.2, divergence=0.1, caution=0.1, relaxation=0.85)


class MessagePassing(Corrected):
    """The network, with a linear step for a matrix whose columns were divided by the scales."""

    units, positive = _Corrections(2.0, 2.0, 1.0, 1.0, 1.5, 1.0, 0.7, 0.5, 1.0), 5

    def __init__(
        self,
        wiener: Wiener,
        statistics: Statistics,
        layers: int,
        blocks: tuple[int, int],
        scales: np.ndarray,
    ) -> None:
        start = _START if isinstance(wiener, BySvd) else _DAMPED_START
        super().__init__([start] * layers, statistics, blocks, scales)
        self._wiener = wiener

    @property
    def least_error(self) -> float:
        """The mean squared error if the active blocks were known, and A's columns orthogonal."""
        known, (eigenvalues, shares) = self._statistics, self._wiener.spectrum
        precision = 1 / known.power + float(eigenvalues @ shares) / known.noise
        return known.share / precision * float(np.mean(self._unscale**2))

    def estimates(self, data: Tensor, depth: int | None = None) -> Iterator[Tensor]:
        """Yield x̂₁, x̂₂ and so on."""
        ops, known, wiener = ops_for(data), self._statistics, self._wiener
        level = level_of(data)
        filtered, unit = wiener.bind(data / level), level * self._unscale
        guess = previous = ops.zeros_like(data[..., :1]) * self._unscale
        balance = ops.zeros_like(level) + known.noise / (known.share * known.power)
        for learned in self._learned(depth):
            ridge = learned.ridge * balance + wiener.least_ridge
            passed, missed = wiener.spectrum.split_at(ridge)
            descent = filtered(guess, ridge) / passed
            values = guess + descent
            length = ops.mean(ops.square(descent), axis=(1, 2), keepdims=True) + _TINY
            noise = learned.noise * length * missed ** (1 - learned.caution) + _TINY

            estimate, divergence = self._shrink(values, noise, learned)
            yield estimate * unit

            divergence = ops.clip(learned.divergence * divergence, 1e-4, 0.85)
            weight = learned.relaxation / (1 - divergence)
            move = weight * (estimate - divergence * values) - learned.relaxation * guess
            guess, previous = guess + move + learned.momentum * (guess - previous), guess
            # σ² stays as it is, so ρ grows by as much as v falls.
            before, after = length * passed, noise * divergence / (1 - divergence)
            balance = ops.minimum(balance * (before / after) ** learned.trust, _MOST_RIDGE)

    def _shrink(
        self, values: Tensor, noise: Tensor, learned: _Corrections
    ) -> tuple[Tensor, Tensor]:
        """Return x and α."""
        ops, known, size = ops_for(values), self._statistics, self._blocks[0]
        gain = known.power / (known.power + noise)
        width = size * learned.width * ops.log1p(known.power / noise)
        surprise, sharpness = (
            2 * math.log(1 / known.share - 1) + width,
            learned.sharpness * size**0.5,
        )
        slope = sharpness * ops.rsqrt(noise / gain * surprise)
        if known.nonnegative:
            values = ops.relu(values)
        if size == 1:
            blocks, lengths = values, ops.abs(values)
        else:
            blocks = ops.reshape(values, (-1, *self._blocks))
            lengths = ops.sqrt(energy(blocks, -2) + _TINY)
        excess = slope * lengths
        kept = ops.sigmoid(excess - sharpness)
        divergence = ops.mean(kept * (size + (1 - kept) * excess), axis=(1, 2), keepdims=True)
        estimate = ops.reshape(gain * kept * blocks, (-1, *values.shape[1:]))
        return estimate, gain / size * divergence
