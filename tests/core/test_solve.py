import subprocess
import sys

import cvxpy as cp
import numpy as np
import pylops
import pyproximal
import pytest
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from sklearn import linear_model

import proxfold
from proxfold import L1, ElasticNet, Group, InputError, TotalVariation, minimise, solve

RNG = np.random.default_rng(0)
A = RNG.normal(size=(20, 30)) / np.sqrt(20)
C = (A + 1j * RNG.normal(size=A.shape) / np.sqrt(20)) / np.sqrt(2)
Y = RNG.normal(size=20)
WEIGHTS = RNG.uniform(0.05, 0.4, (5, 6))


class Own:
    norm = 0.1  # Far too low, which must not matter.

    def __init__(self, matrix):
        self.forward, self.adjoint = (lambda x: x @ matrix.T), (lambda y: y @ matrix.conj())


FORMS = {
    "lists": np.ndarray.tolist,
    "sparse array": sparse.coo_array,
    "sparse matrix": sparse.csc_matrix,
    "scipy": aslinearoperator,
    "pylops": lambda a: pylops.MatrixMult(a, dtype=a.dtype),
    "functions": lambda a: (lambda x: a @ x, lambda y: a.conj().T @ y),
    "protocol": Own,
}


def optimum_of(matrix, data, x, penalty):
    misfit = cp.sum_squares(matrix @ cp.vec(x, order="C") - data) / 2
    return cp.Problem(cp.Minimize(misfit + penalty)).solve(cp.CLARABEL), x.value


def gradients(x):
    down = cp.vstack([cp.diff(x, axis=0), np.zeros((1, x.shape[1]))])
    across = cp.hstack([cp.diff(x, axis=1), np.zeros((x.shape[0], 1))])
    return cp.vstack([cp.vec(down, order="C"), cp.vec(across, order="C")])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("matrix", [A, C], ids=["real", "complex"])
def test_every_form_of_operator_gives_the_convex_optimum(form, matrix):
    x = cp.Variable(30, complex=matrix is C)
    _, expected = optimum_of(matrix, Y, x, 0.2 * cp.norm1(x))
    np.testing.assert_allclose(solve(FORMS[form](matrix), Y, L1(0.2)), expected, atol=1e-3)
    stacked = solve(FORMS[form](matrix), [[Y, -Y]], L1(0.2), shape=30)
    np.testing.assert_allclose(stacked[0, 1], -expected, atol=1e-3)


PENALTIES = {
    "weighted": (L1, WEIGHTS, {}, lambda x: cp.sum(cp.multiply(WEIGHTS, cp.abs(x)))),
    "one free": (L1, np.arange(6) / 9, {}, lambda x: cp.sum(cp.abs(x) @ np.arange(6) / 9)),
    "elastic": (ElasticNet, 0.2, {"ridge": 0.4}, lambda x: 0.2 * cp.sum(cp.abs(x) + x**2)),
    "columns": (Group, 0.3, {}, lambda x: 0.3 * cp.sum(cp.norm(x, axis=0))),
    "rows": (Group, WEIGHTS[:, 0], {"axis": 1}, lambda x: WEIGHTS[:, 0] @ cp.norm(x, axis=1)),
    "pairs": (
        Group,
        0.3,
        {"size": 2},
        lambda x: 0.3 * cp.sum(cp.norm(cp.reshape(x, (15, 2), order="C"), axis=1)),
    ),
    "tv": (TotalVariation, WEIGHTS, {}, lambda x: WEIGHTS.ravel() @ cp.norm(gradients(x), axis=0)),
    "tv of rows": (
        TotalVariation,
        0.3,
        {"axes": 1},
        lambda x: 0.3 * cp.sum(cp.abs(cp.diff(x, axis=1))),
    ),
    "anisotropic": (
        TotalVariation,
        0.1,
        {"isotropic": False},
        lambda x: 0.1 * cp.sum(cp.abs(gradients(x))),
    ),
}


@pytest.mark.parametrize("nonnegative", [False, True])
@pytest.mark.parametrize("name", PENALTIES)
def test_every_penalty_gives_the_convex_optimum_and_a_true_gap(name, nonnegative):
    kind, weight, options, formula = PENALTIES[name]
    x = cp.Variable((5, 6), nonneg=nonnegative)
    best, expected = optimum_of(A, Y, x, formula(x))
    penalty = kind(weight, **options, nonnegative=nonnegative)
    assert penalty(expected) == pytest.approx(formula(x).value)
    for tolerance in (1e-2, 1e-7):
        ours = minimise(A.reshape(20, 5, 6), Y, penalty, tolerance=tolerance)
        assert -1e-7 < 1 - best / ours.objective <= tolerance
    np.testing.assert_allclose(ours.signal, expected, atol=2e-3)


def test_total_variation_keeps_to_its_bounds():
    x = cp.Variable(30, bounds=[0, 0.5])
    _, expected = optimum_of(A, Y, x, 0.1 * cp.tv(x))
    ours = solve(A, Y, TotalVariation(0.1, nonnegative=True, upper=0.5), tolerance=1e-7)
    np.testing.assert_allclose(ours, expected, atol=1e-3)


def test_a_real_signal_under_a_complex_matrix():
    stacked = np.vstack([C.real, C.imag]), np.concatenate([Y, Y[::-1]])
    for options, penalty in (({"real": True}, L1(0.1)), ({}, L1(0.1, nonnegative=True))):
        ours = solve(C, Y + 1j * Y[::-1], penalty, **options)
        assert ours.dtype == float
        np.testing.assert_allclose(ours, solve(*stacked, penalty), atol=1e-3)


def test_groups_across_measurements_are_scikit_learns_multi_task_lasso():
    data = RNG.normal(size=(4, 20))
    peer = linear_model.MultiTaskLasso(0.5 / 20, fit_intercept=False, tol=1e-10)
    np.testing.assert_allclose(solve(A, data, Group(0.5)), peer.fit(A, data.T).coef_, atol=1e-3)


def test_own_penalties():
    class Box:
        def prox(self, values, step):
            return values.clip(-0.2, 0.3)

    _, expected = optimum_of(A, Y, cp.Variable(30, bounds=[-0.2, 0.3]), 0)
    for box in (Box(), pyproximal.Box(-0.2, 0.3)):
        np.testing.assert_allclose(solve(A, Y, box, tolerance=1e-8), expected, atol=1e-3)
    ours = solve(A, [Y, Y], pyproximal.L1(0.2), tolerance=1e-8)
    np.testing.assert_allclose(ours[1], solve(A, Y, L1(0.2)), atol=1e-3)


@pytest.mark.parametrize("kind", [L1, TotalVariation])
@pytest.mark.parametrize("dtype", [np.float32, float])
@pytest.mark.parametrize(("gain", "unit"), [(1e-6, 1e-6), (1e6, 1e-3), (1e-4, 1e8)])
def test_units_do_not_matter(kind, dtype, gain, unit):
    ours = solve((gain * A).astype(dtype), (unit * Y).astype(dtype), kind(0.2 * gain * unit))
    assert ours.dtype == dtype
    np.testing.assert_allclose(ours * gain / unit, solve(A, Y, kind(0.2)), atol=0.01)


def test_a_weak_set_is_solved_as_well_as_a_strong_one_beside_it():
    ours = solve(A, [Y, 0 * Y, 1e3 * Y[::-1]], L1(0.2))
    np.testing.assert_allclose(ours[0], solve(A, Y, L1(0.2)), atol=1e-3)
    assert not ours[1].any()


def test_a_good_start_saves_steps():
    cold = minimise(A, Y, L1(0.01))
    assert minimise(A, Y, L1(0.01), start=cold.signal).steps < cold.steps / 4


def test_stopping_short_warns_unless_that_was_asked_for():
    with pytest.warns(proxfold.ConvergenceWarning, match="after 3 steps"):
        short = solve(A, Y, L1(0.01), steps=3)
    np.testing.assert_array_equal(solve(A, Y, L1(0.01), steps=3, tolerance=0), short)


@pytest.mark.parametrize(
    ("operator", "data", "penalty", "message"),
    [
        ((lambda x: A @ x, lambda y: 1.05 * A.T @ y), Y, L1(1), "adjoint does not belong"),
        ((lambda x: C @ x, lambda y: C.T @ y), Y + 0j, L1(1), "adjoint does not belong"),
        ((np.fft.fft, np.fft.ifft), Y, L1(1), "not the inverse"),
        (LinearOperator(A.shape, lambda x: A @ x), Y, L1(1), "no adjoint"),
        (lambda x: A @ x, Y, L1(1), "needs its adjoint"),
        (A, Y[:-1], L1(1), r"needs \(20,\)"),
        (A, np.where(Y > 1, np.nan, Y), L1(1), "NaN"),
        (A, np.ma.masked_greater(Y, 1), L1(1), "masked"),
        ("A.npy", Y, L1(1), "array of numbers"),
        (A, Y, 0.1, "such as proxfold.L1"),
        (A, Y, L1([1, 2]), "weights of shape"),
        (A, Y, Group(1), "say what a group is"),
        (A, Y, Group(1, size=7), "groups of 7"),
        (A, Y, TotalVariation(1, axes=1), "does not have"),
    ],
)
def test_bad_input_names_its_cause(operator, data, penalty, message):
    with pytest.raises(InputError, match=message):
        solve(operator, data, penalty)


def test_a_penalty_that_returns_nan_is_divergence():
    class Broken:
        def prox(self, values, step):
            return values * np.nan

    with pytest.raises(proxfold.DivergenceError):
        solve(A, Y, Broken())


def test_solving_needs_no_tensorflow():
    code = (
        "import proxfold as p, sys; p.solve([[1]], [1], p.L1(1)); assert 'keras' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("share", [0.5, 0.05, 0.002])
@pytest.mark.parametrize(
    ("penalty", "shots"),
    [
        (L1, ()),
        (lambda weight: ElasticNet(weight, 0.1, nonnegative=True), ()),
        (lambda weight: Group(weight, size=5), ()),
        (Group, (3,)),
    ],
)
def test_working_sets_reach_the_optimum_of_the_whole_problem(penalty, shots, share, monkeypatch):
    rng = np.random.default_rng(1)
    matrix = rng.normal(size=(100, 3000)) / 10
    data = rng.normal(size=(*shots, 8)) @ matrix[:, ::400].T + 0.01 * rng.normal(size=100)
    penalty = penalty(share * np.abs(data @ matrix).max())
    ours = minimise(matrix, data, penalty)
    monkeypatch.setattr("proxfold.core.working_set.suits", lambda *_: False)
    whole = minimise(matrix, data, penalty)
    objective = np.sum((ours.signal @ matrix.T - data) ** 2) / 2 + penalty(ours.signal)
    assert ours.gap <= 1e-4
    assert objective == pytest.approx(ours.objective) == pytest.approx(whole.objective, rel=1e-4)


@pytest.mark.filterwarnings("error")
def test_data_without_noise_are_fitted_under_the_weakest_penalty():
    signal = np.eye(30)[3] - 2 * np.eye(30)[17]
    np.testing.assert_allclose(solve(A, A @ signal, L1(1e-8)), signal, atol=1e-6)
    np.testing.assert_allclose(A @ solve(A, Y, L1(0)), Y, atol=1e-8)


def test_a_pylops_operator_takes_its_data_flat_too():
    operator, image = pylops.Identity((4, 5)), Y.reshape(4, 5)
    np.testing.assert_array_equal(solve(operator, Y, L1(1)), solve(operator, image, L1(1)))
