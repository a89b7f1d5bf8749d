import cvxpy as cp
import numpy as np
import pylops
import pyproximal
import pytest
from scipy.fft import dct

from proxfold.base.errors import DivergenceError
from proxfold.core.backend import array, ops, tensor
from proxfold.core.classical import Classical
from proxfold.core.momentum import fista_momenta
from proxfold.core.operators import Blur, Dense
from proxfold.core.solver import Solver

RNG = np.random.default_rng(0)
MATRIX = RNG.normal(size=(20, 3, 10)) / np.sqrt(20)
FLAT, DATA = MATRIX.reshape(20, -1), RNG.normal(size=20)
GAINS = np.exp(-np.arange(7) / 3)


@pytest.mark.parametrize("operator", [Dense(MATRIX), Blur(GAINS, 10)])
def test_adjoint_and_norm_are_those_of_the_operators_matrix(operator):
    forward = array(operator.forward(tensor(np.eye(30).reshape(30, 3, 10))))
    matrix = forward.reshape(30, -1)
    units = np.eye(matrix.shape[1]).reshape(-1, *forward.shape[1:])
    np.testing.assert_allclose(array(operator.adjoint(tensor(units))).reshape(-1, 30), matrix.T)
    assert operator.norm == pytest.approx(np.linalg.norm(matrix, 2), rel=1e-5)


def test_blur_is_scipys_dct_times_the_gains():
    signal = RNG.normal(size=(2, 33))
    expected = GAINS * dct(signal, norm="ortho")[:, :7]
    np.testing.assert_allclose(array(Blur(GAINS, 33).forward(tensor(signal))), expected, atol=1e-6)


def test_the_momenta_are_fistas():
    np.testing.assert_allclose(fista_momenta(4), [0, 0, 0.28175, 0.43404], atol=1e-5)


@pytest.mark.parametrize(("method", "acceleration"), [("bista", None), ("fista", "fista")])
def test_the_iterates_are_pyproximals(method, acceleration):
    operator, counts = Dense(MATRIX), [1, 2, 3, 25]
    step, solver = (
        1 / operator.norm**2,
        Solver(operator, Classical(method=method, steps=25, threshold=0.05)),
    )
    for count, ours in zip(counts, solver.iterates(DATA, counts), strict=True):
        theirs = pyproximal.optimization.primal.ProximalGradient(
            pyproximal.L2(Op=pylops.MatrixMult(FLAT), b=DATA),
            pyproximal.L21(ndim=3, sigma=0.05 / step),
            np.zeros(30),
            tau=step,
            niter=count,
            acceleration=acceleration,
        )
        np.testing.assert_allclose(ours.ravel(), theirs, atol=1e-4)


@pytest.mark.parametrize(
    ("method", "ridge"), [("bista", 0), ("nonneg_fista", 0), ("elastic_net", 0.05)]
)
def test_each_solver_reaches_the_convex_optimum(method, ridge):
    operator, x = Dense(MATRIX), cp.Variable((3, 10), nonneg=method == "nonneg_fista")
    penalty = (0.1 * cp.sum(cp.norm(x, axis=0)) + ridge * cp.sum_squares(x) / 2) * operator.norm**2
    misfit = cp.sum_squares(FLAT @ cp.vec(x, order="C") - DATA) / 2
    cp.Problem(cp.Minimize(misfit + penalty)).solve()
    ours = Solver(operator, Classical(method=method, steps=3000, threshold=0.1, ridge=ridge))(DATA)
    assert np.abs(ours).max() > 0.1
    np.testing.assert_allclose(ours, x.value, atol=2e-3)


class Echo:
    """An operator that is written with Keras's operations."""

    norm = 1.5

    def forward(self, signal):
        return signal + 0.5 * ops.roll(signal, 1, axis=-1)

    def adjoint(self, data):
        return data + 0.5 * ops.roll(data, -1, axis=-1)


def test_an_operator_may_return_tensors_and_too_low_a_norm_is_an_error():
    signal, echo = np.zeros((4, 50), np.float32), Echo()
    signal[:, [7, 30]] = 1
    settings = Classical(method="fista", steps=200, threshold=0.001)
    assert np.abs(Solver(echo, settings)(echo.forward(signal)) - signal).max() < 0.01
    for echo.norm in (1.2, 0.1):
        with pytest.raises(DivergenceError, match="norm is too low"):
            Solver(echo, settings)(echo.forward(signal))


def test_a_complex_matrix_keeps_its_imaginary_part():
    matrix, signal = MATRIX + 1j * MATRIX[::-1], np.outer([1, 1j, -1], np.arange(10) == 4)
    solver = Solver(Dense(matrix), Classical(method="fista", steps=500, threshold=0.001))
    np.testing.assert_allclose(solver(np.tensordot(matrix, signal)), signal, atol=0.01)
