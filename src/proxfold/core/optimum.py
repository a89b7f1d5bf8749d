"""argmin ½‖Ax − y‖² + g(x), to a tolerance."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from proxfold.base.errors import InputError
from proxfold.core import working_set
from proxfold.core.adapters import (
    Linear,
    as_operator,
    check_adjoint,
    leading_axes,
    numbers,
    real_signals,
)
from proxfold.core.operators import Dense
from proxfold.core.penalties import Custom, Penalty
from proxfold.core.proximal_gradient import Optimum, ProximalGradient
from proxfold.core.solver import Solver

TOLERANCE = 1e-4
STEPS = 20_000


class ConvergenceWarning(UserWarning):
    """``solve`` ended before it could show that it was within its tolerance."""


def solve(
    operator: Any,
    data: ArrayLike,
    penalty: Any,
    *,
    shape: int | Sequence[int] | None = None,
    real: bool = False,
    start: ArrayLike | None = None,
    tolerance: float = TOLERANCE,
    steps: int = STEPS,
) -> np.ndarray:
    """Return the x that minimises ½‖Ax − y‖² + penalty(x).

    It computes in single precision if the data and the operator both do, and else in double.

    Args:
        operator: A: a dense or sparse matrix, a SciPy or PyLops operator, a pair of functions
            ``(forward, adjoint)``, or an object with methods of those names. Real or complex.
        data: y, or several of them stacked along leading axes.
        penalty: ``L1``, ``Group``, ``TotalVariation``, ``ElasticNet``, or an object with a method
            ``prox(values, step)``.
        shape: Of one signal, such as (height, width) for a matrix on flattened images. Functions
            need it only for stacked data.
        real: Hold x real, although A or y is complex.
        start: The first x, such as the result for a larger weight. By default zero.
        tolerance: Stop once the objective can fall by no more than this share. With 0, take all
            the steps.
        steps: The most steps. To end short of the tolerance gives a ``ConvergenceWarning``.
    """
    optimum = minimise(
        operator,
        data,
        penalty,
        shape=shape,
        real=real,
        start=start,
        tolerance=tolerance,
        steps=steps,
    )
    if tolerance and (gap := optimum.gap.max()) > tolerance:
        single = optimum.signal.real.dtype == np.float32
        remedy = "raise steps= or tolerance=" + (", or pass the data as float64" if single else "")
        message = f"after {optimum.steps} steps the objective may still fall by {gap:.1e} of itself"
        warnings.warn(f"{message}; {remedy}", ConvergenceWarning, stacklevel=2)
    return optimum.signal


def minimise(
    operator: Any,
    data: ArrayLike,
    penalty: Any,
    *,
    shape: int | Sequence[int] | None = None,
    real: bool = False,
    start: ArrayLike | None = None,
    tolerance: float = TOLERANCE,
    steps: int = STEPS,
) -> Optimum:
    """Do as ``solve`` does, but return the objective, the gap and the steps too, and never warn."""
    if not (tolerance >= 0 and isinstance(steps, int | np.integer) and steps > 0):
        raise InputError(f"need tolerance ≥ 0 and whole steps ≥ 1, got {tolerance} and {steps}")
    penalty = penalty if isinstance(penalty, Penalty) else Custom(penalty)
    data = numbers(data, "the data")
    linear = as_operator(operator, shape, data)
    if data.shape == (math.prod(linear.data_shape),):
        data = data.reshape(linear.data_shape)
    sets = leading_axes(data, linear.data_shape, "the data")
    linear, data, kind = _in_one_precision(linear, data, real or penalty.real)
    if not isinstance(linear, Dense):
        check_adjoint(linear, data.dtype)
    first = np.zeros((*sets, *linear.shape), kind)
    if start is not None:
        first += _checked_start(numbers(start, "start"), first, linear.shape)
    penalty = penalty.prepared(first, len(linear.shape))
    independent = min([len(sets), *(first.ndim + axis for axis in penalty.axes)])
    if tolerance and working_set.suits(linear, penalty, independent):
        return working_set.converge(linear, data, penalty, first, tolerance, steps)  # type: ignore[arg-type]
    run = ProximalGradient(linear, data, penalty, first, sets=independent)
    return run.converge(tolerance, steps)


def _in_one_precision(
    operator: Linear, data: np.ndarray, real: bool
) -> tuple[Linear, np.ndarray, np.dtype]:
    """Return the operator and the data in the type that their products have, and x's type."""
    if isinstance(operator, Dense):
        kind = pull_kind = np.result_type(operator.matrix, data)
        # NumPy would convert the matrix anew in each product.
        if kind != operator.matrix.dtype:
            operator = Dense(operator.matrix.astype(kind).reshape(-1, *operator.shape))
    else:
        pull = operator.adjoint(data)
        kind, pull_kind = np.result_type(data, pull, operator.forward(pull)), pull.dtype
    data = data.astype(kind, order="C", copy=False)
    if pull_kind.kind != "c":
        return operator, data, data.real.dtype
    return (real_signals(operator), data, data.real.dtype) if real else (operator, data, kind)


def _checked_start(start: np.ndarray, signals: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    if start.shape not in ((), shape, signals.shape):
        raise InputError(f"start has the shape {start.shape}, and the result {signals.shape}")
    return start if np.iscomplexobj(signals) else start.real


class Minimiser:
    """Finds the optimum that a classical solver's steps tend to, within the solver's steps.

    A threshold λ and a ridge λ₂ stand for the weights λ‖A‖² / step and λ₂‖A‖² / step.
    """

    def __init__(self, solver: Solver) -> None:
        self.solver = solver

    def __call__(
        self, data: np.ndarray, tolerance: float = 1e-3, threshold: float | None = None
    ) -> Optimum:
        """Stop once every set's gap is within the tolerance. In float32 it ends near 1e-6."""
        run = self.solver.start(data, threshold, adaptive=True)
        return run.converge(tolerance, self.solver.settings.steps)
