import shlex

import numpy as np
import pytest
import yaml

from proxfold.learning.covnet.layers import initial_weights
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal.covnet import shipped
from proxfold.photothermal.covnet.examples import Examples
from proxfold.photothermal.covnet.network import Network
from proxfold.photothermal.covnet.recipe import MODEL_KIND, Shape
from proxfold.photothermal.covnet.scope import Regime
from proxfold.photothermal.covnet.specialising import Specialisation
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.reconstruct import reconstruct
from proxfold.photothermal.simulation.experiment import film_specimen
from proxfold.photothermal.simulation.specimen import Specimen

SPECIMEN = Specimen(columns=150, pair_starts_mm=[8], gaps_mm=[2], shots_per_position=5)


def filmed(plate, times_s, **changes):
    video = film_specimen(SPECIMEN.changed(changes), plate, np.random.default_rng(0), times_s)
    return Measurement.of_video(video, plate, times_s)


@pytest.fixture
def setup(plate, tmp_path):
    path = tmp_path / "setup.yaml"
    path.write_text(yaml.safe_dump({**dict(plate), "axes": ["shot", "column"], "time_s": 0.165}))
    return path


def test_the_command_that_a_refusal_gives_makes_a_model_that_calls(
    proxfold, plate, setup, tmp_path, monkeypatch
):
    # One layer stands in for the shipped eight, whose training step takes long to compile.
    small = shipped.SHIPPED_RECIPE.changed({"shape": {"layers": 1, "channels": 2}})
    start = initial_weights(Network(small.shape).kernels, np.random.default_rng(0))
    ModelFile(MODEL_KIND, small.model_dump(mode="json"), start).save(tmp_path / "start.npz")
    monkeypatch.setattr(shipped, "SHIPPED_MODEL", tmp_path / "start.npz")
    monkeypatch.chdir(tmp_path)
    measurement = filmed(plate, [0.165])
    command = Regime.of(measurement).training_command().replace("FILE", setup.name)
    result = proxfold(*shlex.split(command)[1:], "--steps", 3)
    assert result.returncode == 0, result.stderr
    assert reconstruct(measurement, model="model.npz").calls is not None
    moved = np.abs(ModelFile.load("model.npz").weights[0] - start[0]).max()
    assert 0 < moved < 0.02


@pytest.mark.parametrize(
    ("changes", "times_s", "specimen"),
    [
        ({"pixel_mm": 0.6}, [0.165], {}),
        ({"pulse_s": 2}, [2.03], {"frames": 300}),
        ({"geometry": "reflection", "biot": 1}, (np.arange(40) + 0.5) / 10, {}),
        ({}, [0.6], {"snr_db": 15}),
        ({"pixel_mm": 0.2}, (np.arange(5) + 0.5) / 2, {"columns": 2000}),
    ],
)
def test_a_specialisation_covers_its_recording(plate, changes, times_s, specimen):
    plate = plate.changed(changes)
    seen = Regime.of(filmed(plate, times_s, **specimen))
    timing = {"time_s": times_s[0]}
    if len(times_s) > 1:
        timing = {"frame_rate_hz": 0.5 / times_s[0], "duration_s": times_s[-1]}
    sizes = {"columns": seen.columns, "shots": seen.shots, "snr_db": seen.snr_db}
    recipe = Specialisation(plate=plate, steps=3, **timing, **sizes).recipe(Shape())
    assert seen.objections(recipe.conditions) == []
    inputs, _ = Examples(recipe, recipe.phases[0]).batch(np.random.default_rng(0), 40)
    assert all(np.isfinite(part).all() for part in inputs)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--columns", 20], "width is 0.867 thicknesses"),
        (["--shots", 2], "shots"),
        (["--steps", 0], "steps"),
        (["--snr-db", "nan"], "snr_db"),
        (["--stripe-mm", 2, 1], "lower limit"),
        (["--duration-s", 1], "duration_s"),
        (["--out", "."], "--out"),
    ],
)
def test_a_faulty_specialisation_is_refused_in_one_line(proxfold, setup, options, words):
    result = proxfold("train", "--setup", setup, *options)
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert words in result.stderr


def test_train_leaves_a_foreign_file_and_its_input_alone(proxfold, setup, tmp_path):
    np.savez(mine := tmp_path / "mine.npz", values=[1, 2])
    for out, options, words in ((mine, [], "--force"), (setup, ["--force"], "is an input")):
        before = out.read_bytes()
        result = proxfold("train", "--setup", setup, "--out", out, *options)
        assert (result.returncode, out.read_bytes()) == (1, before)
        assert words in result.stderr
