"""Families of masks against families of scenes, with nothing given but y and the masks."""

import runpy

import cvxpy
import numpy as np
import pytest

from proxfold.compressive.measurements import Measurements, sense
from proxfold.compressive.pixels import to_unit
from proxfold.compressive.recovery import recover, recover_in_full
from proxfold.paper.images.scenes import binary_code, stars
from tests.compressive.scenes import decibels, fourier_masks, measure, walsh_masks

WALSH = walsh_masks(32, 32)


@pytest.fixture(scope="module")
def small(photograph):
    return to_unit(photograph).reshape(32, 3, 32, 3).mean(axis=(1, 3))


def _masks(family):
    random = np.random.default_rng(0)
    some = np.append(0, 1 + random.permutation(1023)[:306])
    frequencies = np.hypot(*np.meshgrid(*[np.fft.fftfreq(32)] * 2)).ravel()
    return {
        "sequency": lambda: WALSH[:307],
        "random hadamard": lambda: WALSH[some] > 0,
        "fourier": lambda: fourier_masks(32, 32)[np.argsort(frequencies)[:307]],
        "pixels": lambda: np.eye(1024)[some].reshape(-1, 32, 32),
        "coins": lambda: random.integers(2, size=(307, 32, 32)),
    }[family]()


def _recovered(y, masks, method="auto", **known):
    return recover_in_full(Measurements.from_hardware(y, masks, **known), method)


@pytest.mark.parametrize("scene", ["photograph", "stars", "code", "spot"])
@pytest.mark.parametrize("family", ["sequency", "random hadamard", "fourier", "pixels", "coins"])
def test_the_default_is_never_far_below_the_linear_estimate(small, family, scene):
    random, masks = np.random.default_rng(1), _masks(family)
    image = {
        "photograph": small,
        "stars": stars(random, 32),
        "code": binary_code(random, 32),
        "spot": np.exp(-np.sum((np.indices((32, 32)) - 13) ** 2, axis=0) / 50),
    }[scene]
    y = measure(masks, image)
    linear = decibels(image, _recovered(y, masks, "linear_mmse", noise=0).image)
    assert decibels(image, _recovered(y, masks).image) > min(linear - 0.5, 40)


def test_a_held_out_star_that_no_method_foresees_does_not_decide_the_choice():
    masks = _masks("pixels")
    assert _recovered(measure(masks, stars(np.random.default_rng(1), 32)), masks).method == "l1"


@pytest.mark.parametrize("order", ["walsh", "walsh_cake_cutting"])
def test_ampnet_gains_on_blocks_of_ordered_masks_that_it_does_not_recognise(photograph, order):
    shown = np.concatenate(list(sense(np.ones((16, 16)), 0.25, patterns=order).device_masks()[0]))
    uneven = shown[::2] * np.random.default_rng(0).uniform(0.98, 1, (16, 16))
    measured, truth = sense(photograph[:64, :64], matrix=uneven), photograph[:64, :64] / 255
    ours, linear = (recover_in_full(measured, method).image for method in ("ampnet", "linear_mmse"))
    assert decibels(truth, ours) > decibels(truth, linear) + 0.5


@pytest.mark.parametrize(("scene", "method"), [(stars, "l1"), (binary_code, "tv")])
def test_sparse_scenes_come_back_exactly(scene, method):
    image = scene(np.random.default_rng(2), 64)
    found = recover_in_full(sense(image, 0.3, block=32))
    assert found.method == method
    assert np.abs(found.image - image).max() < 0.005


def test_total_variation_finds_the_kind_that_suits_a_code():
    image = binary_code(np.random.default_rng(2), 64)
    assert np.abs(recover(sense(image, 0.3, block=32), "tv") - image).max() < 0.005


def test_a_photograph_is_left_to_ampnet(photograph):
    measured = sense(photograph, 0.3, block=32)
    assert (recover(measured) == recover(measured, "ampnet")).all()


@pytest.mark.parametrize("method", ["tv", "l1"])
def test_the_sparse_baselines_agree_with_a_convex_solver(photograph, method):
    measured = sense(to_unit(photograph[40:48, 40:48]) ** 3, 0.5, block=8, noise=0.02)
    x, weight = cvxpy.Variable((8, 8), nonneg=True), 0.02 * 0.5**0.5
    steps = cvxpy.sum(cvxpy.abs(x[1:] - x[:-1])) + cvxpy.sum(cvxpy.abs(x[:, 1:] - x[:, :-1]))
    misfit = cvxpy.sum_squares(measured.sensor.matrix @ x.flatten("C") - measured.values[0, 0]) / 2
    penalty = steps if method == "tv" else cvxpy.sum(x)
    cvxpy.Problem(cvxpy.Minimize(misfit + weight * penalty)).solve()
    options = {"strength": 1, "iterations": 300} | ({"isotropic": False} if method == "tv" else {})
    ours = recover_in_full(measured, method, options=options)
    np.testing.assert_allclose(ours.image, x.value, atol=2e-3)


@pytest.mark.parametrize("family", ["sequency", "coins", "pixels"])
def test_unstated_photon_noise_costs_little(small, family):
    masks, image = _masks(family) > 0, small * (40 if family == "pixels" else 100)
    clean = measure(masks, image)
    y, level = np.random.default_rng(3).poisson(clean), clean.mean() ** 0.5
    found, told = _recovered(y, masks), _recovered(y, masks, noise=level)
    assert found.noise == pytest.approx(level, rel=0.45)
    assert decibels(image, found.image) > decibels(image, told.image) - 0.5


def test_more_masks_than_pixels_measure_their_own_noise_and_offset(small):
    random = np.random.default_rng(4)
    masks, image = random.integers(2, size=(600, 12, 20)), small[:12, :20]
    found = _recovered(measure(masks, image) + 50 + random.normal(0, 0.1, 600), masks)
    assert (found.noise, found.offset) == pytest.approx((0.1, 50), rel=0.1)
    np.testing.assert_allclose(_recovered(measure(masks, image), masks).image, image, atol=1e-5)


@pytest.mark.parametrize("masks", [WALSH[:307], WALSH[:307] > 0, _masks("coins")])
def test_an_offset_is_found_and_none_is_invented(small, masks):
    plain, shifted = (_recovered(measure(masks, small) + b, masks, "linear_mmse") for b in (0, 300))
    assert plain.offset == 0
    assert shifted.offset == pytest.approx(300, rel=0.05)
    assert decibels(small, shifted.image) > decibels(small, plain.image) - 1


def test_pairs_of_haar_masks_cancel_an_offset_and_their_sums_are_no_misfit(small):
    shown = np.concatenate(list(sense(small, 0.3, patterns="haar").device_masks()[0]))
    found = _recovered(measure(shown, small) + 9, shown)
    assert (found.offset, found.residual) == pytest.approx((0, 0), abs=0.02)
    assert decibels(small, found.image) > 22


@pytest.mark.parametrize("unit", [1e-12, 1e15])
def test_the_unit_does_not_matter(small, unit):
    y = measure(WALSH[:200], small) + np.random.default_rng(0).normal(0, 2, 200)
    scaled, plain = _recovered(unit * y, WALSH[:200]), _recovered(y, WALSH[:200])
    np.testing.assert_allclose(scaled.image / unit, plain.image, atol=1e-3)


@pytest.mark.parametrize("level", [0, 7])
@pytest.mark.parametrize("count", [1, 3, 100])
def test_an_even_scene_comes_back_even(count, level):
    y = measure(WALSH[:count], np.full((32, 32), level))
    np.testing.assert_allclose(_recovered(y, WALSH[:count]).image, level, atol=0.01)


def test_masks_that_miss_the_mean_give_the_rest(small):
    found = _recovered(measure(WALSH[1:300], small), WALSH[1:300], "linear_mmse")
    assert found.image.min() == 0
    assert decibels(small - small.mean(), found.image - found.image.mean()) > 20


def test_hundreds_of_channels_share_their_detail(small):
    random, bands = np.random.default_rng(5), np.linspace(0, 1, 200)
    cube = small[..., None] * np.exp(-3 * bands) + small.T[..., None] * bands**2
    y = measure(WALSH[:300], cube) + random.normal(0, 3, (300, 200))
    found, alone = _recovered(y, WALSH[:300]), _recovered(y[:, 100], WALSH[:300], noise=3)
    assert found.noise == pytest.approx(3, rel=0.15)
    assert (
        decibels(cube[..., 100], found.image[..., 100]) > decibels(cube[..., 100], alone.image) + 3
    )


@pytest.mark.parametrize("kind", ["low", "mixed"])
@pytest.mark.parametrize("name", ["haar_scan", "walsh_scan", "photon_scan"])
def test_real_scans_are_not_below_the_linear_estimate(shared, name, kind):
    decode = runpy.run_path(shared("single_pixel/decode.py"))
    y, masks, fineness = decode[name]()
    whole = np.tensordot(y / np.einsum("mhw,mhw->m", masks, masks), masks, 1)
    some = decode["subset"](fineness, kind, 0.1)
    ours, linear = (_recovered(y[some], masks[some], m).image for m in ("auto", "linear_mmse"))
    assert decibels(whole, ours) > decibels(whole, linear) - 0.2
