"""LEFISTA (Perdios et al., 2017): FISTA unfolded, with learned weights on wavelet coefficients.

    zᵢ = S(βᵢxᵢ₋₁ − αᵢxᵢ₋₂) + Gy              with S = I − AᵀA and G = Aᵀ, since L = ‖A‖² = 1
    xᵢ = Σₖ Ψₖ soft(Ψₖᵀzᵢ; Wₖ) / q

The poster divides by √q, with which the iteration diverges.
"""

import collections
import functools
from typing import Any

import numpy as np

from proxfold.compressive.sensing.blocks import BlockSensing
from proxfold.compressive.sensing.chunks import in_chunks
from proxfold.core.backend import Tensor, compiled, ops, tensor
from proxfold.core.iteration import Step, iterates
from proxfold.core.momentum import fista_momenta
from proxfold.core.shrinkage import soft
from proxfold.core.wavelet_frame import WaveletFrame

LEVELS = 2


def _layer(
    sensing: BlockSensing,
    back_projection: Tensor,
    weights: Tensor,
    momentum: Tensor,
    current: Tensor,
    previous: Tensor,
) -> Tensor:
    """Return xᵢ, given Gy and the two iterates before it."""

    # S is its own adjoint. Saying so avoids products with a transposed matrix, 7 times as slow.
    @ops.custom_gradient
    def unmeasured(blocks: Tensor) -> Tensor:
        return sensing.project(blocks, 0.0), lambda upstream: sensing.project(upstream, 0.0)

    step = Step(
        descend=lambda z: unmeasured(z) + back_projection,
        shrink=lambda z: _shrinkage(weights.shape[-1])(z, weights),
        momentum=momentum,
    )
    return step(current, previous)


_fused_layer = compiled(_layer, fuse=True)


def lefista_output(
    sensing: BlockSensing, values: Tensor, weights: Tensor, layers: int, training: bool = False
) -> Tensor:
    """Return the last layer's blocks, moved onto Ax = y.

    Each block's mean is fitted to its measurements and taken out first. The coarse coefficients
    then shrink towards that mean, not towards black.

    Args:
        sensing: A, as tensors.
        values: y, of shape (blocks, M).
        weights: W, of shape (bases, side, side).
        layers: T.
        training: Leave the layers unfused; a fused one would also be differentiated by A.
    """
    flat = ops.sum(sensing.matrix, axis=1)
    mean = ops.sum(values * flat, axis=1, keepdims=True) / (ops.sum(flat * flat) + 1e-6)
    back_projection = sensing.adjoint(values - mean * flat)
    layer = functools.partial(
        _layer if training else _fused_layer, sensing, back_projection, weights
    )
    # The poster's momentum starts one step before FISTA's.
    momenta = fista_momenta(layers + 1)[1:]
    steps: list[Any] = [functools.partial(layer, tensor(momentum)) for momentum in momenta]
    (last,) = collections.deque(iterates(steps, ops.zeros_like(back_projection)), maxlen=1)
    return sensing.project(last + mean, values)


def lefista(matrix: np.ndarray, values: np.ndarray, weights: np.ndarray, layers: int) -> np.ndarray:
    """Recover any number of blocks, a few at a time."""
    sensing, thresholds = BlockSensing(tensor(matrix), tensor(matrix.T)), tensor(weights)
    return in_chunks(lambda y: lefista_output(sensing, y, thresholds, layers), values)


@functools.cache
def _shrinkage(side: int) -> Tensor:
    """Compile one layer's non-linearity, which all layers share."""
    frame = WaveletFrame((side, side), LEVELS)

    def shrink(blocks: Tensor, weights: Tensor) -> Tensor:
        # The coefficients of 16 blocks stay in the processor's cache.
        count = blocks.shape[0]  # Unknown in training.
        parts = [blocks[first : first + 16] for first in range(0, count, 16)] if count else [blocks]
        thresholds = weights[:, :, None, :]
        return ops.concatenate(
            [frame.synthesise(soft(frame.analyse(p), thresholds)) for p in parts]
        )

    return compiled(shrink, fuse=True)
