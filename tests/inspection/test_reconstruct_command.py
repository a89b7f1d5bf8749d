import numpy as np
import pandas as pd
import pytest
import yaml

from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.simulation.experiment import film_specimen
from proxfold.photothermal.simulation.scores import score_pattern
from proxfold.photothermal.simulation.specimen import Specimen

PLATE = Plate(
    pixel_mm=0.13, thickness_mm=3, diffusivity_mm2_s=16, pulse_s=0.05, geometry="transmission"
)
SETUP = {**PLATE.model_dump(), "axes": ["shot", "column"], "time_s": 0.165}
SPECIMEN = Specimen(columns=256, pair_starts_mm=[14], gaps_mm=[2])


@pytest.fixture(scope="module")
def thermograms():
    return film_specimen(SPECIMEN, PLATE, np.random.default_rng(0), [0.165])[:, 0]


@pytest.fixture
def run(proxfold, tmp_path):
    def run(values, *options, **changes):
        np.save(tmp_path / "input.npy", values)
        (tmp_path / "setup.yaml").write_text(yaml.safe_dump(SETUP | changes))
        files = ["--setup", tmp_path / "setup.yaml", "--out", tmp_path / "out"]
        return proxfold("reconstruct", tmp_path / "input.npy", *files, *options)

    return run


@pytest.fixture
def pattern(run, tmp_path):
    def pattern(*arguments, **changes):
        result = run(*arguments, **changes)
        assert result.returncode == 0, result.stderr
        return pd.read_csv(tmp_path / "out" / "pattern.csv")["pattern"].to_numpy()

    return pattern


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    from proxfold.photothermal.lbista import Lbista
    from proxfold.photothermal.recipe import Recipe

    scene = {"shots": 30, "defect_width_mm": 1, "defect_pnz": 0.02, "snr_db": 8}
    recipe = Recipe(
        problem={"plate": PLATE, "columns": 256, "times_s": [0.165], "scene": scene},
        architecture={"tied": True, "layers": 3},
        schedule={"kind": "joint", "steps": 1, "batch": 1, "learning_rate": 0.01},
        seed=0,
    )
    path = tmp_path_factory.mktemp("model") / "model.npz"
    Lbista(recipe).save(path)
    return path


def test_the_default_resolves_the_reference_plates_four_wider_pairs(proxfold, shared, tmp_path):
    plate = shared("reference/plate")
    options = ["--setup", plate / "setup.yaml", "--out", tmp_path]
    assert proxfold("reconstruct", plate / "thermograms.npy", *options).returncode == 0
    table = pd.read_csv(tmp_path / "pattern.csv")
    assert list(table.columns) == ["position_mm", "pattern"]
    pairs = pd.read_csv(plate / "stripes.csv").to_numpy().reshape(5, 2, 2)
    score = score_pattern(table["pattern"].to_numpy(), pairs, 0.065)
    assert all(score.resolved[1:])
    assert score.false_calls <= 2


@pytest.mark.parametrize("method", ["bista", "fista", "nonneg_fista", "elastic_net"])
def test_each_classical_method_peaks_on_the_pair(pattern, thermograms, method):
    assert 14 < pattern(thermograms, "--method", method).argmax() * PLATE.pixel_mm < 18


def test_the_unit_and_the_order_of_axes_do_not_matter(pattern, thermograms, model):
    for options in (["--method", "nonneg_fista"], ["--model", model]):
        turned = pattern(1000 * thermograms.T, *options, axes=["column", "shot"])
        np.testing.assert_allclose(turned, pattern(thermograms, *options), atol=5e-3)


def assert_refused(result, *words):
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert all(word in result.stderr for word in words), result.stderr


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"thicknes_mm": 3}, ["thicknes_mm", "did you mean thickness_mm"]),
        ({"thickness_mm": -3}, ["thickness_mm", "-3"]),
        ({"diffusivity_mm2_s": 1.6e-5}, ["diffusivity_mm2_s"]),
        ({"pulse_s": True}, ["pulse_s"]),
        ({"geometry": "sideways"}, ["geometry", "transmission"]),
        ({"time_s": 0.001}, ["no heat"]),
    ],
)
def test_a_faulty_setup_is_refused_in_one_line(run, thermograms, changes, words):
    assert_refused(run(thermograms, **changes), *words)


def test_faulty_input_is_refused_in_one_line(run, thermograms, tmp_path):
    assert_refused(run(thermograms[None]), "shape")
    holed = thermograms.copy()
    holed[3, 7] = np.nan
    assert_refused(run(holed), "NaN")
    assert_refused(run(thermograms, "--method", "magic"), "magic", "nonneg_fista")
    assert not (tmp_path / "out").exists()


def test_a_model_for_another_blur_is_refused_by_name(run, thermograms, model):
    result = run(thermograms, "--model", model, thickness_mm=2.5)
    assert_refused(result, "thickness_mm is 3.0 in the model and 2.5 here")
    assert_refused(run(thermograms[:, :200], "--model", model), "columns is 256")
