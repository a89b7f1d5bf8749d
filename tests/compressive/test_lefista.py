import numpy as np
import pandas as pd
import pytest

from benchmarks.images_plain import plain_lefista
from proxfold.base.errors import InputError
from proxfold.compressive.crops import Crops
from proxfold.compressive.lefista.network import lefista
from proxfold.compressive.lefista.training import first_weights, patch_batches, train_lefista
from proxfold.compressive.measurements import sense
from proxfold.compressive.pixels import to_unit
from proxfold.compressive.quality import psnr_db
from proxfold.compressive.recovery import recover
from proxfold.compressive.schedules import LefistaTraining
from proxfold.compressive.sensing.blocks import split
from proxfold.compressive.sensing.sensor import gaussian_sensor

MATRIX = gaussian_sensor(0, 77, 16).matrix


@pytest.mark.filterwarnings("ignore:Level value")
def test_it_equals_the_posters_algorithm_written_with_pywavelets(photograph):
    values = split(to_unit(photograph), 16)[:16] @ MATRIX.T
    weights = np.random.default_rng(0).uniform(0, 0.05, (8, 16, 16)).astype(np.float32)
    expected = plain_lefista(MATRIX, values, weights, 6)
    np.testing.assert_allclose(lefista(MATRIX, values, weights, 6), expected, atol=1e-4)


@pytest.mark.parametrize("changes", [{}, {"plain": True, "learning_rate": 3e-3, "patches": 40}])
def test_training_lowers_the_error(photograph, changes):
    image = to_unit(photograph)
    schedule = LefistaTraining(rates=[0.3], layers=[3], block=16, steps=20, batch=16, **changes)
    trained = train_lefista([image], schedule, seed=0)[0].at(0.3, 3)
    blocks = split(image, 16)[:16]
    before, after = (
        np.square(lefista(MATRIX, blocks @ MATRIX.T, weights, 3) - blocks).mean()
        for weights in (first_weights(16, 0.3), trained)
    )
    assert after < 0.8 * before


def test_with_patience_each_network_trains_until_its_validation_loss_levels_off(photograph):
    schedule = LefistaTraining(
        rates=[0.3], layers=[2, 3], block=16, steps=500, shallow_steps=500, patience=5
    )
    history = pd.DataFrame(train_lefista([to_unit(photograph)], schedule, seed=0)[1])
    stages = history.groupby("stage")["validation_loss"]
    assert len(stages) == 5
    assert stages.size().max() < 100
    for _, losses in stages:
        assert len(losses) == 1 or losses.iloc[-1] > 0.999 * losses.iloc[-2]


def test_an_epoch_shows_each_fixed_patch_once_in_a_new_order(photograph):
    schedule = LefistaTraining(block=16, steps=1, batch=4, patches=8)
    batch = patch_batches(Crops([to_unit(photograph)], 16, [1]), schedule, seed=0)
    first, second = (
        [tuple(p) for step in steps for p in batch(step)[0]] for steps in ((0, 1), (2, 3))
    )
    assert first != second
    assert sorted(first) == sorted(second)
    assert len(set(first)) == 8


def test_the_shipped_weights_beat_the_linear_estimate(photograph):
    measured = sense(photograph, 0.2)
    ours, linear = (psnr_db(photograph, recover(measured, m)) for m in ("lefista", "linear_mmse"))
    assert ours > linear + 1


def test_another_block_is_refused(photograph):
    with pytest.raises(InputError, match="blocks of 64 pixels a side"):
        recover(sense(photograph, 0.3, block=16), "lefista")
