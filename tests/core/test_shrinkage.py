import cvxpy as cp
import numpy as np
import pyproximal
import pytest
import pywt

from proxfold.core.backend import array, tensor
from proxfold.core.shrinkage import block_soft, soft

VALUES = np.random.default_rng(0).normal(size=(5, 12))


def test_soft_agrees_with_pywavelets():
    expected = pywt.threshold(VALUES, 0.7, "soft")
    np.testing.assert_allclose(array(soft(tensor(VALUES), 0.7)), expected, atol=1e-6)


def test_block_soft_agrees_with_pyproximal():
    expected = pyproximal.L21(ndim=5).prox(VALUES.ravel(), 2.0).reshape(VALUES.shape)
    assert 0 < expected.any(axis=0).sum() < 12
    np.testing.assert_allclose(array(block_soft(tensor(VALUES), 2.0)), expected, atol=1e-6)


@pytest.mark.parametrize("nonnegative", [False, True])
def test_block_soft_minimises_what_it_says(nonnegative):
    x = cp.Variable(VALUES.shape, nonneg=nonnegative)
    penalty = 1.5 * cp.sum(cp.norm(x, axis=0)) + 0.3 * cp.sum_squares(x) / 2
    cp.Problem(cp.Minimize(cp.sum_squares(x - VALUES) / 2 + penalty)).solve()
    ours = array(block_soft(tensor(VALUES), 1.5, 0.3, nonnegative))
    np.testing.assert_allclose(ours, x.value, atol=1e-3)


def test_the_gradient_is_finite_at_an_all_zero_block():
    tf = pytest.importorskip("tensorflow")
    zeros, threshold = tf.Variable(np.zeros((3, 4), np.float32)), tf.Variable(0.1)
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum((block_soft(zeros, threshold) - 1) ** 2)
    assert all(np.isfinite(gradient).all() for gradient in tape.gradient(loss, [zeros, threshold]))
