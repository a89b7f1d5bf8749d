import cvxpy
import numpy as np
import pytest
import pywt
from scipy import fft, signal

from proxfold.compressive.baselines.bcs_spl import bivariate_shrinkage, wiener
from proxfold.compressive.baselines.linear import LinearEstimator
from proxfold.compressive.baselines.multiscale import MultiscaleMeasurements
from proxfold.compressive.baselines.pyramids import Pyramid
from proxfold.compressive.baselines.sara import WeightedProblem
from proxfold.compressive.measurements import sense
from proxfold.compressive.methods import Spl
from proxfold.compressive.pixels import to_unit
from proxfold.compressive.quality import blocking_db, psnr_db
from proxfold.compressive.recovery import recover
from proxfold.compressive.sensing.blocks import BlockSensing
from proxfold.compressive.sensing.masks import own_sensor
from proxfold.compressive.sensing.sensor import gaussian_sensor
from proxfold.compressive.sensing.spectrum import natural_spectrum
from proxfold.core.backend import array, tensor
from proxfold.core.wavelet_frame import WAVELETS


@pytest.mark.filterwarnings("ignore:Level value")
def test_saras_inner_problem_agrees_with_a_convex_solver(photograph):
    matrix, radius = gaussian_sensor(0, 24, 8).matrix, 0.05
    truth = np.maximum(to_unit(photograph[40:48, 40:48]) - 0.4, 0).ravel()
    values = matrix @ truth
    weights = np.random.default_rng(0).uniform(0.2, 1, (8, 8, 1, 8))
    atoms = np.eye(64).reshape(64, 8, 8)
    analysis = np.hstack(
        [
            [
                pywt.coeffs_to_array(pywt.wavedec2(a, name, "periodization", 2))[0].ravel()
                for a in atoms
            ]
            for name in WAVELETS
        ]
    ).T
    x = cvxpy.Variable(64)
    objective = cvxpy.Minimize(cvxpy.norm1(cvxpy.multiply(weights.ravel(), analysis @ x)))
    positive = x >= 0
    cvxpy.Problem(objective, [cvxpy.norm(values - matrix @ x) <= radius, positive]).solve()
    assert positive.dual_value.max() > 0.1

    problem = WeightedProblem(8, 2)
    data = BlockSensing(tensor(matrix), tensor(matrix.T)), tensor(values[None]), tensor(radius)
    state = problem.solve(data, tensor(0.01 * weights), problem.start(tensor([[0] * 64])), 1000)
    np.testing.assert_allclose(array(state.blocks)[0], x.value, atol=2e-3)


def test_reweighting_helps_on_a_sparse_image():
    image = np.zeros((16, 16), np.uint8)
    image[4:12, 4:8] = 200
    measured = sense(image, 0.2, block=16)
    once, reweighted = (
        psnr_db(image, recover(measured, "sara", options={"rounds": rounds, "iterations": steps}))
        for rounds, steps in ((1, 200), (4, 50))
    )
    assert reweighted > once + 1


def test_the_wiener_filter_equals_scipys_away_from_the_border():
    image = np.pad(np.random.default_rng(0).normal(size=(12, 12)), 3)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(wiener(image), signal.wiener(image, 3), atol=1e-9)


def test_bivariate_shrinkage_follows_its_formula():
    random = np.random.default_rng(0)
    fine, parents = random.laplace(size=(3, 8, 8)) ** 3, random.normal(size=(3, 4, 4))
    shrunk = bivariate_shrinkage(Pyramid(np.ones((4, 4)), [fine, parents]), 0.5, 1)
    sigma = np.median(np.abs(fine[2])) / 0.6745
    for band, row, column in np.ndindex(3, 6, 6):
        near = fine[band, row : row + 3, column : column + 3]
        spread = np.sqrt(max(np.mean(near**2) - sigma**2, 1e-12))
        radius = np.hypot(near[1, 1], parents[band, (row + 1) // 2, (column + 1) // 2])
        expected = near[1, 1] * max(radius - 0.5 * np.sqrt(3) * sigma**2 / spread, 0) / radius
        assert shrunk.levels[0][band, row + 1, column + 1] == pytest.approx(expected, abs=0.01)
    assert (shrunk.levels[1] == parents).all()


@pytest.mark.parametrize("method", ["bcs_spl_dwt", "bcs_spl_ddwt"])
def test_bcs_spl_fits_the_measurements_and_beats_its_start(photograph, method):
    image = 0.25 + to_unit(photograph[:66, :]) / 2
    image = np.hstack([image, image[:, :3]])
    measured = sense(image, 0.4, block=33)
    recovered = recover(measured, method)
    np.testing.assert_allclose(sense(recovered, 0.4, block=33).values, measured.values, atol=1e-4)
    assert psnr_db(image, recovered) > psnr_db(image, recover(measured, "linear_mmse")) + 0.3


@pytest.mark.parametrize("rate", [0.02, 0.1, 0.3])
def test_multiscale_sensing_counts_every_measurement(photograph, rate):
    image = np.pad(to_unit(photograph), 16, "reflect")
    measured = MultiscaleMeasurements(image, rate)
    count = measured.baseband.size + sum(values.size for values in measured.values)
    assert rate - 0.001 < count / image.size <= rate
    linear = recover(sense(image, rate, block=32), "linear_mmse")
    assert psnr_db(image, measured.recover(Spl(iterations=10))) > psnr_db(image, linear)


def test_the_linear_estimate_equals_its_closed_form_and_knows_its_error():
    random, spectrum, noise = np.random.default_rng(0), natural_spectrum((8, 8)), 3.0
    raw = random.normal(size=(24, 64))
    basis = fft.dctn(np.eye(64).reshape(64, 8, 8), axes=(1, 2), norm="ortho").reshape(64, 64)
    covariance = basis * spectrum @ basis.T
    x = random.normal(size=(4000, 64)) * np.sqrt(spectrum) @ basis.T
    y = x @ raw.T + noise * random.normal(size=(4000, 24))
    expected = y @ np.linalg.solve(
        raw @ covariance @ raw.T + noise**2 * np.eye(24), raw @ covariance
    )
    sensor = own_sensor(raw, (8, 8))
    estimator = LinearEstimator(sensor, spectrum, noise**2)
    whitened = estimator.whiten(sensor.readout.values(y))
    np.testing.assert_allclose(estimator.estimate(whitened), expected, atol=0.02)
    error = np.square(estimator.unbiased(whitened) - x).mean()
    assert estimator.unbiased_variance(whitened, noise).mean() == pytest.approx(error, rel=0.03)


def test_blocking_sees_steps_at_the_borders_only():
    random, image = np.random.default_rng(0), np.zeros((128, 128))
    noise = random.normal(0, 0.01, image.shape)
    steps = 0.01 * (np.indices((8, 8)).sum(axis=0) % 2 * 2 - 1).repeat(16, 0).repeat(16, 1)
    assert blocking_db(image, noise, 16) == pytest.approx(0, abs=0.3)
    assert blocking_db(image, noise + steps, 16) == pytest.approx(10 * np.log10(3), abs=0.3)
