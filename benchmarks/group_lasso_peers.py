"""skglm and scikit-learn on the lassos, in each of the set-ups that may be their fastest.

Work that depends on the matrix alone is done beforehand, as it is for proxfold.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numba
import numpy as np
from skglm.datafits import Quadratic, QuadraticGroup, QuadraticMultiTask
from skglm.penalties import L1, L2_1, WeightedGroupL2
from skglm.solvers import AndersonCD, GroupBCD, MultiTaskBCD
from skglm.utils.data import grp_converter
from sklearn.linear_model import Lasso, MultiTaskLasso

Run = Callable[[], np.ndarray]
"""Returns the signal, (block size, positions)."""

Ladders = dict[str, Iterator[Run]]
"""For each set-up, its runs in the order of rising effort."""

TOLERANCES = 0.5 ** np.arange(3, 30)
COUNTS = (
    np.unique(np.round([*1.15 ** np.arange(33), *100 * 1.5 ** np.arange(18)])).astype(int).tolist()
)


class KnownNorms(QuadraticGroup):
    """skglm's data term, without the SVD of each block that would take most of its time."""

    def __init__(self, grp_ptr: np.ndarray, grp_indices: np.ndarray, norms: np.ndarray) -> None:
        self.grp_ptr, self.grp_indices, self.norms = grp_ptr, grp_indices, norms

    def get_spec(self) -> Any:
        """Return the attributes' types, for Numba."""
        indices = numba.int32[:]
        return ("grp_ptr", indices), ("grp_indices", indices), ("norms", numba.float64[:])

    def params_to_dict(self) -> Any:
        """Return the arguments of a compiled copy."""
        return {"grp_ptr": self.grp_ptr, "grp_indices": self.grp_indices, "norms": self.norms}

    def get_lipschitz(self, matrix: np.ndarray, data: np.ndarray) -> np.ndarray:
        """Return each block's Lipschitz constant."""
        return self.norms**2 / len(data)


def skglm_groups(matrix: np.ndarray, data: np.ndarray, weight: float) -> Ladders:
    """For a matrix of shape (measurements, block size, positions), and one vector of data."""
    _, size, positions = matrix.shape
    design = np.asfortranarray(matrix.swapaxes(1, 2).reshape(len(matrix), -1), float)
    indices, starts = grp_converter(size, size * positions)
    norms = np.linalg.norm(matrix.astype(float), 2, axis=(0, 1))
    misfit = KnownNorms(starts, indices, norms)
    penalty = WeightedGroupL2(weight / len(data), np.ones(positions), starts, indices)

    def run(**settings: Any) -> np.ndarray:
        solver = GroupBCD(**settings)
        signal, *_ = solver.solve(design, data.astype(float), misfit, penalty, run_checks=False)
        return signal.reshape(positions, size).T

    def by_tolerance(first_set: int) -> Iterator[Run]:
        return (partial(run, p0=first_set, tol=tolerance) for tolerance in TOLERANCES)

    return {f"p0={p0}": by_tolerance(p0) for p0 in (4, 10, positions)}


def skglm_tasks(matrix: np.ndarray, data: np.ndarray, weight: float) -> Ladders:
    """For a matrix of shape (Q, positions), and data of shape (shots, Q)."""
    design, targets = np.asfortranarray(matrix, float), np.ascontiguousarray(data.T, float)

    def run(**settings: Any) -> np.ndarray:
        solver = MultiTaskBCD(fit_intercept=False, tol=0, **settings)
        misfit, penalty = QuadraticMultiTask(), L2_1(weight / len(matrix))
        return solver.solve(design, targets, misfit, penalty, run_checks=False)[0].T

    def by_sets(first_set: int, epochs: int) -> Iterator[Run]:
        return (partial(run, p0=first_set, max_epochs=epochs, max_iter=n) for n in COUNTS)

    # By default each working set is solved to a tolerance, which takes minutes on these columns.
    # With fewer than 12 epochs skglm fails, for want of an objective to record.
    choices = (10, 300), (100, 60), (100, 12)
    whole = (partial(run, p0=matrix.shape[1], max_iter=1, max_epochs=12 * n) for n in COUNTS)
    ladders = {f"p0={p0}, max_epochs={epochs}": by_sets(p0, epochs) for p0, epochs in choices}
    return ladders | {"no working sets": whole}


def sklearn_tasks(matrix: np.ndarray, data: np.ndarray, weight: float) -> Ladders:
    """The same in single precision. scikit-learn has no solver for blocks within one vector."""
    design, targets = np.asfortranarray(matrix, np.float32), np.asfortranarray(data.T, np.float32)
    lasso = partial(MultiTaskLasso, weight / len(matrix), fit_intercept=False, tol=1e-9)

    def run(selection: str, epochs: int) -> np.ndarray:
        estimator = lasso(max_iter=epochs, selection=selection, random_state=0, copy_X=False)
        return estimator.fit(design, targets).coef_

    def by_epochs(selection: str) -> Iterator[Run]:
        return (partial(run, selection, epochs) for epochs in COUNTS)

    return {selection: by_epochs(selection) for selection in ("random", "cyclic")}


def skglm_lasso(matrix: np.ndarray, data: np.ndarray, weight: float) -> Ladders:
    """For a matrix of shape (M, N) and one vector of data."""
    design, targets = np.asfortranarray(matrix, float), data.astype(float)

    def run(**settings: Any) -> np.ndarray:
        solver, penalty = AndersonCD(fit_intercept=False, **settings), L1(weight / len(data))
        return solver.solve(design, targets, Quadratic(), penalty, run_checks=False)[0]

    def by_tolerance(first_set: int) -> Iterator[Run]:
        return (partial(run, p0=first_set, tol=tolerance) for tolerance in TOLERANCES[4:])

    return {f"p0={p0}": by_tolerance(p0) for p0 in (10, 100)}


def sklearn_lasso(matrix: np.ndarray, data: np.ndarray, weight: float) -> Ladders:
    """The same in single precision."""
    design = np.asfortranarray(matrix, np.float32)
    lasso = partial(Lasso, weight / len(data), fit_intercept=False, tol=1e-9, copy_X=False)

    def run(epochs: int) -> np.ndarray:
        return lasso(max_iter=epochs).fit(design, data, check_input=False).coef_

    return {"cyclic": (partial(run, epochs) for epochs in COUNTS)}
