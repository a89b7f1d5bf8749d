from functools import partial

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import linalg

from proxfold.compressive.ampnet import tiles
from proxfold.compressive.ampnet.denoiser import Denoiser
from proxfold.compressive.ampnet.numpy_ops import NUMPY
from proxfold.compressive.ampnet.training import scored_channels, train_denoiser
from proxfold.compressive.measurements import sense
from proxfold.compressive.methods import SHIPPED
from proxfold.compressive.pixels import to_unit
from proxfold.compressive.quality import blocking_db, psnr_db
from proxfold.compressive.recovery import recover
from proxfold.compressive.schedules import DenoiserTraining
from proxfold.learning.learner import Learner
from proxfold.learning.model_file import ModelFile

RATES = [0.02, 0.1, 0.5, 0.9, 1]
both = pytest.mark.parametrize("method", ["ampnet", "ampnet_fast"])
pytestmark = pytest.mark.xdist_group("ampnet")


@pytest.fixture(scope="module")
def denoise():
    whole = Denoiser.from_file(ModelFile.load(SHIPPED["ampnet"]))
    return lambda noisy, sigma: tiles.in_tiles(whole, noisy, np.full_like(noisy, sigma), view=3)


@pytest.fixture(scope="module")
def noisy(photograph):
    return to_unit(photograph) + 0.06 * np.random.default_rng(0).standard_normal((96, 96), "f")


def _gain_over_linear(image, measured, method):
    return psnr_db(image, recover(measured, method)) - psnr_db(
        image, recover(measured, "linear_mmse")
    )


def test_numpy_applies_the_denoiser_as_keras_does(noisy):
    model = ModelFile.load(SHIPPED["ampnet"])
    network = Learner(partial(scored_channels, model.settings["widths"]), model.weights)
    inputs = noisy[None, :48, :64, None], 0.05 + 0.1 * noisy[None, 48:, :64, None] ** 2
    ours = np.concatenate(Denoiser.from_file(model)(NUMPY, *inputs), axis=-1)
    assert ours.dtype == np.float32
    np.testing.assert_allclose(ours, np.asarray(network(inputs))[..., 1:], atol=2e-5)


def test_the_denoiser_works_in_any_unit(denoise, noisy):
    scaled = denoise(200 * noisy - 30, 200 * 0.06).image
    np.testing.assert_allclose((scaled + 30) / 200, denoise(noisy, 0.06).image, atol=1e-4)


def test_its_divergence_agrees_with_a_random_probe(denoise, noisy):
    probe = np.random.default_rng(1).choice(np.float32([-1, 1]), noisy.shape)
    result = denoise(noisy, 0.06)
    measured = np.mean(probe * (denoise(noisy + 1e-3 * probe, 0.06).image - result.image)) / 1e-3
    assert result.divergence.mean() == pytest.approx(measured, rel=0.2)


def test_tiles_leave_no_seam(denoise, noisy, monkeypatch):
    whole = denoise(noisy, 0.06).image
    monkeypatch.setattr(tiles, "TILE", 40)
    assert 0 < np.abs(denoise(noisy, 0.06).image - whole).max() < 0.06 / 5


@both
@pytest.mark.parametrize("noise", [0, 0.01, 0.1])
@pytest.mark.parametrize("rate", RATES)
def test_on_a_photograph_it_is_never_below_the_linear_estimate(photograph, method, rate, noise):
    measured = sense(photograph, rate, block=32, noise=noise)
    ours, linear = (psnr_db(photograph, recover(measured, m)) for m in (method, "linear_mmse"))
    assert ours >= linear


@both
@pytest.mark.parametrize("block", [2, 4, 8, 16])
def test_small_blocks_are_no_worse_than_the_linear_estimate(photograph, method, block):
    assert _gain_over_linear(photograph, sense(photograph, 0.1, block=block), method) > -0.1


@both
@pytest.mark.parametrize("rate", [0.02, 0.5])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_flat_images_come_back_exactly(method, rate, level):
    image = np.full((96, 96), level, np.uint8)
    assert (recover(sense(image, rate, block=32), method) == level).all()


def _hard_images():
    text = Image.new("L", (96, 96), 255)
    ImageDraw.Draw(text).multiline_text((2, 2), "Sphinx of black\nquartz, judge\nmy vow. 0123", 0)
    noise = np.random.default_rng(0).integers(256, size=(96, 96), dtype=np.uint8)
    saturated = np.uint8(255) * (np.hypot(*(np.indices((96, 96)) - 40)) < 25)
    return {"text": np.asarray(text), "noise": noise, "saturated": saturated}


@pytest.mark.parametrize("rate", RATES[:-1])
@pytest.mark.parametrize("name", ["text", "noise", "saturated"])
def test_it_does_not_diverge_on_hard_images(name, rate):
    image = _hard_images()[name]
    assert _gain_over_linear(image, sense(image, rate, block=32), "ampnet") > -1


def _matrices():
    random = np.random.default_rng(0)
    return {
        "masks": random.integers(2, size=(77, 256)),
        "scrambled hadamard": linalg.hadamard(256)[:77, random.permutation(256)],
        "pixels": np.eye(256)[random.permutation(256)[:77]],
        "binning": np.kron(*[np.kron(np.eye(8), [1, 1])] * 2),
    }


@pytest.mark.parametrize("noise", [0, 0.02])
@pytest.mark.parametrize(
    ("name", "gain"), [("masks", 2), ("scrambled hadamard", 2), ("pixels", -0.5), ("binning", -0.5)]
)
def test_it_serves_other_matrices(photograph, name, gain, noise):
    measured = sense(photograph, matrix=_matrices()[name], noise=noise)
    assert _gain_over_linear(photograph, measured, "ampnet") > gain


def test_it_gains_three_decibels_and_hides_the_blocks(photograph):
    measured = sense(photograph, 0.2, block=16)
    assert _gain_over_linear(photograph, measured, "ampnet") > 3
    ours, linear = (recover(measured, method) for method in ("ampnet", "linear_mmse"))
    assert blocking_db(photograph, ours, 16) < blocking_db(photograph, linear, 16) / 2


def test_training_makes_a_model_that_recover_takes(photograph, tmp_path):
    schedule = DenoiserTraining(
        steps=2, rounds=1, round_steps=2, round_scenes=6, batch=3, widths=(4, 4, 4), scenes=2
    )
    large = np.pad(to_unit(photograph), 16, "reflect")
    train_denoiser([large], schedule, seed=0)[0].save(tmp_path / "model.npz")
    measured = sense(photograph, 0.3, block=32)
    ours = recover(measured, model=tmp_path / "model.npz", options={"warm_up": 0})
    assert 25 < psnr_db(photograph, ours) < psnr_db(photograph, recover(measured))
