"""Which jobs an edit makes new. A job reruns exactly when its folder's name changes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import proxfold
from proxfold.base.errors import InputError
from proxfold.base.settings import merged, read_yaml
from proxfold.cli.commands.init import init
from proxfold.paper.config import load_config
from proxfold.paper.experiments import plan_experiments
from proxfold.paper.jobs.publishing import Publisher
from proxfold.paper.jobs.store import Store
from proxfold.paper.photothermal.jobs import recipe_of
from proxfold.paper.photothermal.plan import TIED, UNTIED

ROOT = Path(__file__).parents[2]
VALUES = read_yaml(ROOT / "config.yaml")
LIST_JOBS = """
from pathlib import Path
from tests.workflow.test_planning import jobs
print(*jobs(root=Path.cwd()))
"""


def jobs(changes=None, values=VALUES, root=ROOT):
    """Return each planned job as SCRIPT/LABEL-DIGEST, but for the record of all the others."""
    config = load_config(merged(values, changes or {}), root / "workflow" / "presets")
    store = Store(Path("store"), root / "workflow" / "scripts")
    plans = plan_experiments(config)
    del plans["record"]
    Publisher(store, Path("published"), plans, list)
    return {str(folder.relative_to("store")) for folder in store.folders()}


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scripts(names):
    return sorted(name.partition("/")[0] for name in names)


def new(changes):
    return scripts(jobs(changes) - jobs())


def test_one_more_panel_trains_one_network():
    panels = [*VALUES["photothermal"]["studies"]["tied"], {"scene": {"snr_db": 20}}]
    assert new({"photothermal": {"studies": {"tied": panels}}}) == [
        "apply_networks",
        "draw_study",
        "judge_photothermal",
        "train_lbista",
    ]


def test_a_baselines_parameter_trains_nothing():
    assert new({"gaussian": {"bista_steps": 999}}) == [
        "draw_gaussian_case",
        "judge_gaussian",
        "solve_gaussian",
        "time_gaussian",
    ]


def test_a_photothermal_parameter_touches_no_other_experiment():
    kept = jobs() & jobs({"photothermal": {"plate": {"thickness_mm": 2.5}}})
    assert "train_lbista" not in scripts(kept)
    for experiment in ("gaussian", "images"):
        rules = (ROOT / "workflow" / "rules" / f"{experiment}.smk").read_text()
        assert {job for job in jobs() if f'"{job.partition("/")[0]}"' in rules} <= kept


def test_key_order_and_notation_change_nothing():
    def backwards(value):
        if isinstance(value, dict):
            return {key: backwards(value[key]) for key in reversed(value)}
        if isinstance(value, list):
            return [backwards(item) for item in value]
        # `--config` delivers nested numbers as text.
        return str(value) if isinstance(value, int | float) else value

    assert jobs(values=backwards(VALUES)) == jobs()


def test_an_input_counts_by_its_contents_and_not_by_its_time(tmp_path):
    path, changes = tmp_path / "own.npy", {"photothermal": {"thermograms": "own.npy"}}
    np.save(path, np.ones(3))
    first = jobs(changes)
    np.save(path, np.zeros(3))
    again = scripts(jobs(changes) - first)
    assert {"get_specimens", "draw_specimen"} <= set(again)
    assert not any(script.startswith("train") for script in again)
    np.save(path, np.ones(3))
    assert jobs(changes) == first


@pytest.fixture
def edited(tmp_path):
    """Return a function that lists the new jobs after edits to a copy of the code."""
    init(tmp_path)
    shutil.copytree(Path(proxfold.__file__).parent, tmp_path / "proxfold")

    def edited(edits):
        for name, (old, text) in edits.items():
            source = (tmp_path / name).read_text()
            assert old in source
            (tmp_path / name).write_text(source.replace(old, text, 1))
        environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONHASHSEED": "7"}
        listed = subprocess.check_output(
            [sys.executable, "-c", LIST_JOBS], env=environment, text=True
        )
        return scripts(set(listed.split()) - jobs())

    return edited


def test_comments_docstrings_the_hash_seed_and_the_place_change_nothing(edited):
    edits = {
        "proxfold/core/iteration.py": ("Return the next iterate.", "Step on."),
        "workflow/scripts/train_lbista.py": ("\ndef main", "\n# A note.\n\ndef main"),
    }
    assert edited(edits) == []


def test_a_figures_style_only_redraws(edited):
    again = edited({"proxfold/paper/style.py": ("WIDTH_IN = ", "WIDTH_IN = 1 + ")})
    assert "draw_study" in again
    assert all(script.startswith(("draw", "plot")) for script in again), again


def test_library_code_reruns_the_jobs_that_import_it(edited):
    again = set(
        edited({"proxfold/gaussian/matrices.py": ("_WEIGHT_UNIT = ", "_WEIGHT_UNIT = 2 * ")})
    )
    assert {"train_gaussian", "score_gaussian", "draw_untied_gain"} <= again
    assert not again & {"solve_gaussian", "generate_gaussian", "train_lbista"}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"sed": 1}, "did you mean seed"),
        ({"preset": "fast"}, "preset must be one of full, paper, quick"),
        ({"gaussian": {"pnz": 2}}, "gaussian.pnz"),
        ({"photothermal": {"plate": {"thickness_mm": 0}}}, "photothermal.plate.thickness_mm"),
        (
            {"photothermal": {"studies": {"tied": [{"scene": {"pnz": 1}}]}}},
            "studies.tied.0: scene: unknown key 'pnz'",
        ),
        ({"photothermal": {"structured": {"scene": {"defect_width_mm": 90}}}}, "does not fit"),
        ({"photothermal": {"structured": {"scene": {"absorption": [1, 1]}}}}, "absorption"),
        ({"photothermal": {"specimen": {"columns": 600}}}, "past the plate"),
        ({"photothermal": {"thermograms": "absent.npy"}}, "absent.npy: no such file"),
    ],
)
def test_a_wrong_key_or_value_is_named(changes, words):
    with pytest.raises(InputError, match=words):
        jobs(changes)


def test_preset_paper_is_table_one_to_the_letter():
    config = load_config(VALUES | {"preset": "paper"}, ROOT / "workflow" / "presets")
    for network, maxiter in ((TIED, 10**5), (UNTIED, 10**4)):
        recipe = recipe_of(config, "structured", network)
        assert recipe.schedule.model_dump() == {
            "kind": "layerwise",
            "steps": maxiter,
            "batch": 150,
            "learning_rate": 0.001,
            "refinements": (0.5, 0.1, 0.05),
            "patience": 1000,
        }
        filters = recipe.filters
        assert (filters.step, filters.threshold) == (pytest.approx(2**0.5), 0.004)
        assert not any(
            [filters.wiener, filters.bands, recipe.directions, recipe.problem.band_limited]
        )


@pytest.mark.parametrize("profile", ["gpu", "slurm"])
def test_gpus_go_to_the_training_rules_and_to_no_other(profile):
    resources = read_yaml(ROOT / "profiles" / profile / "config.yaml")["set-resources"]
    training = {path.stem for path in (ROOT / "workflow" / "scripts").glob("train_*.py")}
    assert {rule for rule, asked in resources.items() if asked.get("gpu")} == training
