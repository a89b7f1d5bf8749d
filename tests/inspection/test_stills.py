"""Each fault of single thermograms is repaired without a trace, or refused by its name."""

import numpy as np
import pytest

from proxfold.base.errors import InputError
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.thermograms import measure_thermograms
from proxfold.paper.verdicts.filming import film
from proxfold.paper.verdicts.scenes import Feature
from proxfold.recordings.shots import Shots
from tests.inspection.scenes import saved, scene_of

NOISE = np.random.default_rng(1).normal(size=180)
STRIPE = Feature(5, 5.5, 6)


@pytest.fixture(params=[1, 3], ids=["lines", "images"])
def filmed(request):
    scene = scene_of(STRIPE, times=np.array([0.26]), rows=request.param)
    return film(scene, np.random.default_rng(0))


def measured(readings, keys, folder):
    inputs, setup = saved(readings, keys, folder)
    return measure_thermograms(Shots(inputs, setup), setup)


def with_shot(line):
    return lambda rises: np.insert(rises, 3, line, axis=0)


@pytest.mark.parametrize(
    ("spoil", "keys", "what"),
    [
        (with_shot(100 + 2 * NOISE), {}, "no heating"),
        (with_shot(0.2 * np.arange(180)), {}, "no heating"),
        (with_shot(3000 + 40 * np.cos(np.arange(180) / 30) + NOISE), {}, "another level"),
        (lambda rises: rises + 150, {}, "an offset"),
        (lambda rises: rises + 2000, {"ambient": 2100}, "an offset"),
    ],
    ids=["flat_shot", "row_of_positions", "background", "no_ambient", "wrong_ambient"],
)
def test_a_fault_is_repaired_and_counted(spoil, keys, what, filmed, tmp_path):
    rises, setup = filmed
    clean = measured(rises, setup, tmp_path)
    assert not any(repair.count for repair in clean.repairs)
    repaired = measured(spoil(rises), setup | keys, tmp_path)
    np.testing.assert_allclose(repaired.thermograms, clean.thermograms, atol=1)
    (repair,) = (repair for repair in repaired.repairs if repair.count)
    assert what in repair.what
    assert repair.places in ((), ("readings.npy, shot 3",))


@pytest.mark.parametrize(
    ("spoil", "keys", "words"),
    [
        (lambda rises: np.minimum(rises, 400), {}, "saturated"),
        (lambda rises: np.minimum(rises, 400), {"saturation": 400}, "saturated"),
        (lambda rises: -rises, {}, "fall where"),
        (lambda rises: 900 - rises, {"ambient": 0}, "fall where"),
        (lambda rises: rises + 6000, {}, "set `ambient`"),
    ],
    ids=["clipped", "clipped_as_stated", "negative", "reversed", "raw"],
)
def test_what_cannot_be_repaired_is_refused(spoil, keys, words, filmed, tmp_path):
    rises, setup = filmed
    with pytest.raises(InputError, match=words):
        measured(spoil(rises), setup | keys, tmp_path)


def test_evenly_lit_sound_metal_is_no_offset(tmp_path):
    scene = scene_of(STRIPE, shots=1, times=np.array([0.26]), keys={"ambient": 0})
    scene.light = scene.light * np.linspace(0.9, 1.1, 10)[:, None]
    evidence = measured(*film(scene, np.random.default_rng(0)), tmp_path)
    assert not any(repair.count for repair in evidence.repairs)


def test_the_verdict_says_that_the_inside_was_not_examined(tmp_path):
    arguments = film(scene_of(STRIPE, times=np.array([0.26])), np.random.default_rng(0))
    findings = inspect_plate(*saved(*arguments, tmp_path)).findings
    assert findings.verdict.startswith("1 defect was found. The inside was not examined.")
