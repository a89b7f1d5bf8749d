import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from proxfold.compressive.sensing.blocks import BlockSensing, grid_of, join, split
from proxfold.compressive.sensing.masks import own_sensor
from proxfold.compressive.sensing.sensor import gaussian_integers, gaussian_sensor


def test_the_draws_are_independent_standard_normals():
    draws = gaussian_integers(3, 200, 16) / 1024
    assert stats.kstest(draws.ravel(), "norm").pvalue > 0.01
    assert np.abs(np.corrcoef(draws) - np.eye(200)).max() < 0.35


def test_no_quantile_is_so_near_a_half_that_platforms_could_round_it_differently():
    quantiles = 1024 * special.ndtri((np.arange(2**16) + 0.5) / 2**16)
    assert np.abs(quantiles % 1 - 0.5).min() > 1e-7


@pytest.mark.parametrize("rows", [1, 20, 64])
def test_the_matrix_is_the_unique_gram_schmidt_of_its_draws(rows):
    q, r = np.linalg.qr(gaussian_integers(1, rows, 8).T.astype(float))
    expected = (q * np.sign(np.diag(r))).T
    np.testing.assert_allclose(gaussian_sensor(1, rows, 8).matrix, expected, atol=1e-6)


def test_the_operator_has_its_adjoint_and_its_norm():
    random, sensing = np.random.default_rng(0), BlockSensing.of(gaussian_sensor(0, 20, 8).matrix)
    x, y = random.normal(size=(3, 64)), random.normal(size=(3, 20))
    assert np.vdot(sensing.forward(x), y) == pytest.approx(np.vdot(x, sensing.adjoint(y)))
    assert sensing.norm == pytest.approx(np.linalg.norm(sensing.matrix, 2), abs=1e-6)


def test_an_own_matrix_keeps_its_row_space_and_drops_repeated_rows():
    matrix = np.random.default_rng(0).integers(2, size=(10, 16)).astype(float)
    matrix[9] = matrix[0]
    sensor = own_sensor(matrix, (4, 4))
    assert len(sensor.matrix) == 9
    projector = np.linalg.pinv(matrix) @ matrix
    np.testing.assert_allclose(sensor.matrix.T @ sensor.matrix, projector, atol=1e-5)
    noise = sensor.readout.change @ sensor.readout.change.T
    np.testing.assert_allclose(noise, np.diag(sensor.noise_gains**2), atol=1e-9)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 30), st.integers(1, 30), st.integers(2, 12))
def test_blocks_join_to_the_image(height, width, side):
    image = np.arange(height * width).reshape(height, width)
    assert (join(split(image, side), grid_of(image.shape, side))[:height, :width] == image).all()
