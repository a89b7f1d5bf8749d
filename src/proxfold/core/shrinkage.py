"""Proximal maps, for arrays and for tensors."""

import numpy as np

from proxfold.core.ops import NUMPY, Tensor, energy, ops_for

# Keeps the gradient of the norm finite at an all-zero block.
_TINY = 1e-20


def soft(values: Tensor, threshold: Tensor) -> Tensor:
    """Move each value towards zero by the threshold: the proximal map of λ‖x‖₁."""
    ops = ops_for(values, threshold)
    if ops is NUMPY and values.dtype.kind == "c":
        return values * surviving_share(np.abs(values), threshold)
    return values - ops.minimum(ops.maximum(values, -threshold), threshold)


def block_soft(
    signal: Tensor,
    threshold: Tensor,
    ridge: Tensor | None = None,
    nonnegative: bool = False,
    axis: int = -2,
) -> Tensor:
    """Shorten each block by the threshold: η_λ of the LBISTA paper's equation 6.

    This is the proximal map of λ‖x‖₂,₁ + λ₂‖x‖² / 2, over x ≥ 0 if asked.

    Args:
        signal: By default with shape (..., block size, positions), so that a block is a column.
        threshold: λ.
        ridge: λ₂ of the elastic net, which divides the result by 1 + λ₂.
        nonnegative: Clip at zero first.
        axis: Along which a block lies.
    """
    ops = ops_for(signal, threshold)
    if nonnegative:
        signal = ops.relu(signal)
    if ops is NUMPY:
        share = surviving_share(np.sqrt(energy(signal, axis)), threshold)
    else:
        share = ops.relu(1 - threshold * ops.rsqrt(energy(signal, axis) + _TINY))
    return signal * (share if ridge is None else share / (1 + ridge))


def surviving_share(lengths: np.ndarray, threshold: Tensor) -> np.ndarray:
    """Return max(1 − λ / length, 0) at any scale, also where both are zero."""
    return 1 - threshold / np.maximum(lengths, threshold + 1e-37)
