import cvxpy as cp
import numpy as np
import pytest
from sklearn.linear_model import MultiTaskLasso

from proxfold.core.classical import Classical
from proxfold.core.cosine import cosine_basis
from proxfold.core.operators import Blur, Dense
from proxfold.core.optimum import Minimiser
from proxfold.core.solver import Solver

RNG = np.random.default_rng(0)
MATRIX, DATA = RNG.normal(size=(20, 3, 10)) / np.sqrt(20), RNG.normal(size=(4, 20))
OPERATOR = Dense(MATRIX)


def minimiser(operator=OPERATOR, **changes):
    settings = {"method": "fista", "steps": 5000, "threshold": 0.1} | changes
    return Minimiser(Solver(operator, Classical(**settings)))


def test_each_set_of_a_batch_reaches_skglms_optimum(monkeypatch):
    # Compiling skglm would take a hundred times as long as running it.
    monkeypatch.setattr("numba.config.DISABLE_JIT", True)
    from skglm import GroupLasso

    ours = minimiser()(DATA, 1e-5)
    peer = GroupLasso(3, 0.1 * OPERATOR.norm**2 / 20, tol=1e-9, fit_intercept=False)
    for signal, data in zip(ours.signal, DATA, strict=True):
        theirs = peer.fit(MATRIX.transpose(0, 2, 1).reshape(20, -1), data).coef_
        np.testing.assert_allclose(signal, theirs.reshape(10, 3).T, atol=1e-3)
    assert ours.gap.max() <= 1e-5
    assert ours.steps < 500


def test_a_blur_reaches_scikit_learns_optimum():
    gains, data = np.exp(-np.arange(9) / 3), RNG.normal(size=(5, 9))
    peer = MultiTaskLasso(0.05 / 9, tol=1e-10, max_iter=100_000, fit_intercept=False)
    theirs = peer.fit(gains[:, None] * cosine_basis(9, 21), data.T).coef_
    ours = minimiser(Blur(gains, 21))(data, 1e-5, threshold=0.05)
    np.testing.assert_allclose(ours.signal, theirs, atol=0.01)


@pytest.mark.parametrize(
    ("method", "ridge", "step"),
    [("bista", 0, 1.5), ("nonneg_fista", 0, 1), ("elastic_net", 0.05, 1)],
)
def test_the_gap_bounds_the_distance_from_the_convex_optimum(method, ridge, step):
    x = cp.Variable((3, 10), nonneg=method == "nonneg_fista")
    penalty = 0.1 * cp.sum(cp.norm(x, axis=0)) + ridge * cp.sum_squares(x) / 2
    misfit = cp.sum_squares(MATRIX.reshape(20, -1) @ cp.vec(x, order="C") - DATA[0]) / 2
    best = cp.Problem(cp.Minimize(misfit + penalty * OPERATOR.norm**2 / step)).solve()
    minimise = minimiser(method=method, ridge=ridge, step=step)
    for tolerance in (0.1, 1e-5):
        ours = minimise(DATA[0], tolerance)
        assert -1e-6 < 1 - best / ours.objective <= ours.gap + 1e-6 <= tolerance + 1e-6


def test_it_stops_at_the_solvers_last_step_and_tells_the_gap():
    ours = minimiser(steps=13, threshold=0.001)(DATA[0], 1e-5)
    assert ours.steps == 13
    assert ours.gap > 0.01


def test_no_data_give_no_signal_at_once():
    ours = minimiser()(np.zeros(20))
    assert not ours.signal.any()
    assert (ours.gap, ours.steps) == (0, 8)
