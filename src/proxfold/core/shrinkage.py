"""Proximal maps. A block is a column: signals have the shape (..., block size, positions)."""

from keras import ops

from proxfold.core.backend import Tensor

# Keeps the gradient of the norm finite at an all-zero block.
_TINY = 1e-20


def soft(values: Tensor, threshold: Tensor) -> Tensor:
    """Move each value towards zero by the threshold: the proximal map of λ‖x‖₁."""
    return values - ops.minimum(ops.maximum(values, -threshold), threshold)


def block_soft(
    signal: Tensor, threshold: Tensor, ridge: Tensor | None = None, nonnegative: bool = False
) -> Tensor:
    """Shorten each block by the threshold: η_λ of the LBISTA paper's equation 6.

    This is the proximal map of λ‖x‖₂,₁ + λ₂‖x‖² / 2, over x ≥ 0 if asked.

    Args:
        signal: Shape (..., block size, positions).
        threshold: λ.
        ridge: λ₂ of the elastic net, which divides the result by 1 + λ₂.
        nonnegative: Clip at zero first.
    """
    if nonnegative:
        signal = ops.relu(signal)
    inverse_norm = ops.rsqrt(ops.sum(ops.square(signal), axis=-2, keepdims=True) + _TINY)
    factor = ops.relu(1 - threshold * inverse_norm)
    return signal * (factor if ridge is None else factor / (1 + ridge))
