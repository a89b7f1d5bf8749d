"""Losses of signals and their estimates, with shape (sets, block size, positions)."""

from collections.abc import Callable

from proxfold.core.ops import Tensor, ops_for

Loss = Callable[[Tensor, Tensor], Tensor]


def half_squared_error(signals: Tensor, estimates: Tensor) -> Tensor:
    """Return the LBISTA paper's loss, ½ Σₘ ‖x̂ᵐ − xᵐ‖², for each set."""
    ops = ops_for(estimates)
    return ops.sum(ops.square(estimates - signals), axis=(-2, -1)) / 2


def error_in_db(signals: Tensor, estimates: Tensor) -> Tensor:
    """Return the mean squared error in decibels, whose gradient does not fade as it falls."""
    ops = ops_for(estimates)
    return 10 * ops.log10(ops.mean(ops.square(estimates - signals)) + 1e-14)
