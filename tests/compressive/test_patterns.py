import numpy as np
import pytest
import pywt
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import fft, linalg, ndimage

from proxfold.base.errors import InputError
from proxfold.compressive.baselines.linear import IterativeEstimator
from proxfold.compressive.measurements import Measurements, sense
from proxfold.compressive.recovery import recover
from proxfold.compressive.sensing.bases import Fourier, Haar, Walsh
from proxfold.compressive.sensing.masks import own_sensor, real_parts
from proxfold.compressive.sensing.patterns import Patterns
from proxfold.compressive.sensing.sensor import DenseSensor, TransformSensor
from proxfold.compressive.sensing.spectrum import natural_spectrum
from tests.compressive.scenes import fourier_masks, measure, walsh_masks

FAMILIES = ["walsh", "walsh_cake_cutting", "walsh_natural", "haar", "fourier"]
IMAGE = np.random.default_rng(0).random((8, 16))


def _shown(family, rate=1):
    return np.concatenate(list(Patterns.at_rate(family, (8, 16), rate).mirror_masks()))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.sampled_from([Walsh, Haar, Fourier]), st.integers(0, 4), st.integers(0, 4))
def test_each_basis_is_orthonormal_and_starts_with_a_constant(kind, down, across):
    basis = kind((2**down + (kind is Fourier), 2**across))
    functions = basis.synthesise(np.eye(basis.size))
    np.testing.assert_allclose(functions @ functions.T, np.eye(basis.size), atol=1e-12)
    np.testing.assert_allclose(basis.analyse(np.eye(basis.size)), functions.T, atol=1e-12)
    np.testing.assert_allclose(functions[0], basis.size**-0.5)


def test_haar_equals_pywavelets():
    square = IMAGE[:, :8]
    expected = pywt.coeffs_to_array(pywt.wavedec2(square, "haar"))[0]
    np.testing.assert_allclose(Haar((8, 8)).analyse(square.reshape(1, -1))[0], expected.ravel())


def test_the_named_orders_are_those_of_the_literature():
    natural, sequency, cake = (
        2.0 * _shown(f"walsh{order}")[::2] - 1 for order in ("_natural", "", "_cake_cutting")
    )
    assert (natural.reshape(128, -1) == linalg.hadamard(128)).all()
    assert (sequency == walsh_masks(8, 16)).all()
    pieces = [ndimage.label(mask > 0)[1] + ndimage.label(mask < 0)[1] for mask in cake]
    assert pieces == sorted(pieces)


def test_indices_are_places_in_the_order_or_rows_and_columns():
    spectrum, walsh = np.fft.fft2(IMAGE), walsh_masks(8, 16)
    listed = sense(IMAGE, patterns="fourier", indices=[[0, 0], [-1, 2], [3, -5], [4, 8]])
    expected = spectrum[[0, -1, 3, 4], [0, 2, -5, 8]]
    np.testing.assert_allclose(listed.values[0, 0], expected, atol=1e-5)
    listed = sense(IMAGE, patterns="walsh", indices=[7, 0, 90])
    np.testing.assert_allclose(listed.values[0, 0], measure(walsh[[7, 0, 90]], IMAGE), atol=1e-5)
    (mask, _), *_ = Patterns.listed("walsh", (8, 16), [[3, 5]]).mirror_masks()
    assert (np.count_nonzero(np.diff(mask[:, 0])), np.count_nonzero(np.diff(mask[0]))) == (3, 5)
    with pytest.raises(InputError, match="count from 0"):
        sense(IMAGE, patterns="walsh", indices=np.arange(1, 129))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_masks_for_a_mirror_device_measure_what_sense_does(family):
    shown, simulated = _shown(family), sense(IMAGE, 1, patterns=family)
    assert (shown.min(), shown.max()) == pytest.approx((0, 1), abs=1e-6)
    y = measure(shown, IMAGE)
    np.testing.assert_allclose(y[::2] - y[1::2], simulated.readings[0, 0], atol=1e-4)
    by_name = Measurements.from_hardware(y, shape=(8, 16), patterns=family, form="pairs", noise=0)
    for measured in (simulated, by_name, Measurements.from_hardware(y, shown, noise=0)):
        assert isinstance(measured.sensor, TransformSensor)
        np.testing.assert_allclose(recover(measured), IMAGE, atol=1e-4)


def _all_kinds_of_masks():
    random, walsh = np.random.default_rng(1), walsh_masks(8, 16)[:40]
    coins = random.integers(2, size=(30, 8, 16))
    return {
        "walsh": (walsh, TransformSensor),
        "0/1 walsh": (walsh > 0, TransformSensor),
        "repeated walsh": (np.concatenate([walsh, 3 * walsh[5:9]]), TransformSensor),
        "pairs in two halves": (np.concatenate([walsh > 0, walsh < 0]), TransformSensor),
        "complex": (fourier_masks(8, 16)[random.permutation(128)[:50]], TransformSensor),
        "one wrong pixel": (walsh - np.eye(40, 128, 90).reshape(walsh.shape), DenseSensor),
        "random": (coins, DenseSensor),
        "random pairs": (np.stack([coins, 1 - coins], 1).reshape(60, 8, 16), DenseSensor),
        "random complex": (np.exp(2j * np.pi * random.random((20, 8, 16))), DenseSensor),
        "more than pixels": (random.integers(2, size=(200, 8, 16)), DenseSensor),
        "pixels": (np.eye(128)[random.permutation(128)[:40]].reshape(40, 8, 16), DenseSensor),
    }


@pytest.mark.parametrize("name", _all_kinds_of_masks())
def test_any_masks_become_orthonormal_rows_that_measure_the_same(name):
    masks, kind = _all_kinds_of_masks()[name]
    sensor, rows = own_sensor(masks.reshape(-1, 128), (8, 16)), real_parts(masks, 0)
    rows, y = rows.reshape(-1, 128).astype(float), measure(rows, IMAGE)
    assert isinstance(sensor, kind)
    projector = np.linalg.pinv(rows, rtol=1e-8) @ rows
    np.testing.assert_allclose(sensor.matrix.T @ sensor.matrix, projector, atol=1e-5)
    np.testing.assert_allclose(sensor.readout.values(y), sensor.matrix @ IMAGE.ravel(), atol=1e-5)
    np.testing.assert_allclose(sensor.readout.leftover(y), 0, atol=1e-8)
    noise = sensor.readout.values(np.eye(len(y)))
    np.testing.assert_allclose(np.linalg.norm(noise, axis=0), sensor.noise_gains)


@pytest.mark.parametrize("family", ["walsh", "haar", "fourier"])
@pytest.mark.parametrize("ratio", [0, 30])
def test_conjugate_gradients_give_the_closed_form(family, ratio):
    indices = np.append(0, np.random.default_rng(0).permutation(60)[:30] + 1)
    sensor = sense(IMAGE, patterns=family, indices=indices).sensor
    cosines = fft.idctn(np.eye(128).reshape(-1, 8, 16), axes=(1, 2), norm="ortho").reshape(128, -1)
    spectrum, matrix = natural_spectrum((8, 16)), sensor.matrix.astype(float)
    covariance, y = cosines.T * spectrum @ cosines, matrix @ IMAGE.ravel()
    total = matrix @ covariance @ matrix.T + np.diag(ratio * sensor.noise_gains**2)
    found, _ = IterativeEstimator(sensor, spectrum, ratio).solve(y[None], sensor.rows)
    np.testing.assert_allclose(found[0], covariance @ matrix.T @ linalg.solve(total, y), atol=2e-3)
