"""Which jobs an edit makes run again: exactly those whose fingerprint changes."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

import proxfold
from proxfold.base.errors import InputError
from proxfold.base.settings import read_yaml
from proxfold.cli.commands.init import init
from proxfold.paper.config import load_config
from proxfold.paper.jobs import code
from proxfold.paper.photothermal.recipes import TIED, UNTIED, recipe_of
from tests.workflow.graph import differing, fingerprints, parsed, rules

ROOT = Path(__file__).parents[2]
VALUES = read_yaml(ROOT / "config.yaml")
LBISTA = ["gaussian", "photothermal"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    init(folder := tmp_path_factory.mktemp("planning"))
    return folder


@pytest.fixture(scope="module")
def before(folder):
    return fingerprints(folder)


def test_one_more_panel_trains_one_network(folder, before):
    panels = [*VALUES["photothermal"]["studies"]["tied"], {"scene": {"snr_db": 20}}]
    jobs = differing(fingerprints(folder, {"photothermal": {"studies": {"tied": panels}}}), before)
    assert [job for job in jobs if job.startswith("train")] == ["train_panel/fig09-i"]
    assert {"apply_panels/fig09", "draw_study/fig09"} <= set(jobs)
    assert not any("fig10" in job for job in jobs)


def test_a_panel_that_is_removed_leaves_its_figure(folder, before):
    panels = VALUES["photothermal"]["studies"]["tied"][:-1]
    jobs = differing(fingerprints(folder, {"photothermal": {"studies": {"tied": panels}}}), before)
    assert "draw_study/fig09" in jobs
    assert not any(job.startswith("train") for job in jobs)


def test_a_baselines_parameter_trains_nothing_and_is_named(folder, before):
    after = fingerprints(folder, {"gaussian": {"bista_steps": 999}})
    assert rules(differing(after, before)) == {
        *("solve_gaussian", "time_gaussian", "judge_gaussian", "tabulate_gaussian"),
        *("draw_gaussian_case", "weigh_claims", "join_experiments"),
    }
    job = "time_gaussian/time_gaussian"
    assert after[job].changes(before[job].record()) == ["bista.steps"]


def test_a_photothermal_parameter_touches_no_other_experiment(folder, before):
    changes = {"photothermal": {"plate": {"thickness_mm": 2.5}}}
    assert not differing(fingerprints(folder, changes, ["gaussian", "images"]), before)
    jobs = differing(fingerprints(folder, changes, ["photothermal"]), before)
    assert {job for job in before if job.startswith("train_lbista")} <= set(jobs)


def test_key_order_notation_and_the_place_change_nothing(before, tmp_path):
    def backwards(value):
        if isinstance(value, dict):
            return {key: backwards(value[key]) for key in reversed(value)}
        if isinstance(value, list):
            return [backwards(item) for item in value]
        return f"{value}0" if "." in str(value) else value

    init(tmp_path)
    (tmp_path / "config.yaml").write_text(yaml.dump(backwards(VALUES), sort_keys=False))
    assert not differing(fingerprints(tmp_path, {"preset": "Quick"}), before)


def test_an_input_counts_by_its_contents_and_is_named(folder):
    def planned(values):
        np.save(folder / "own.npy", values)
        return fingerprints(folder, {"photothermal": {"thermograms": "own.npy"}}, ["photothermal"])

    first, second = planned(np.ones(3)), planned(np.zeros(3))
    again = rules(differing(second, first))
    assert {"get_specimens", "draw_specimen"} <= again
    assert not any(rule.startswith("train") for rule in again)
    job = "get_specimens/get_specimens"
    assert second[job].changes(first[job].record()) == ["own.npy"]
    assert not differing(planned(np.ones(3)), first)


def test_the_figures_settings_only_redraw(folder, before):
    (folder / "own.mplstyle").write_text("font.family: serif")
    changes = {"figures": {"style": "own.mplstyle"}}
    drawing = {job for job in before if job.startswith("draw")}
    assert set(differing(fingerprints(folder, changes), before)) == drawing


@pytest.fixture
def edited(tmp_path, monkeypatch):
    """Return a function that edits a copy of the code, and gives the new fingerprints."""
    init(tmp_path)
    only_code = shutil.ignore_patterns("__pycache__", "*.npz")
    shutil.copytree(Path(proxfold.__file__).parent, tmp_path / "src/proxfold", ignore=only_code)
    monkeypatch.setattr(code, "_SOURCE_ROOT", tmp_path / "src")
    monkeypatch.setattr(code, "_MACHINERY", tmp_path / "src/proxfold/paper/jobs")

    def edited(edits):
        for name, text in edits.items():
            with (tmp_path / name).open("a") as file:
                file.write(f"\n{text}\n")
        for cached in (code.code_of, code._read, code._files_of):
            cached.cache_clear()
        return fingerprints(tmp_path, targets=LBISTA)

    return edited


def test_comments_and_docstrings_change_nothing_and_code_reruns_its_importers(edited, before):
    notes = {"src/proxfold/core/iteration.py": "# A note.", "workflow/scripts/draw_faces.py": '"A"'}
    assert not differing(edited(notes), before)
    after = edited({"src/proxfold/gaussian/lbista.py": "EDITED = True"})
    again = rules(differing(after, before))
    assert {"train_gaussian", "score_gaussian", "draw_untied_gain"} <= again
    assert not again & {"solve_gaussian", "generate_gaussian", "train_lbista"}
    job = "train_gaussian/32-alista"
    assert after[job].changes(before[job].record()) == ["proxfold/gaussian/lbista.py"]


@pytest.mark.parametrize(
    ("importer", "line", "imported"),
    [
        ("script.py", "import helper", "helper.py"),
        ("script.py", "from helpers.deep import x", "helpers/deep.py"),
        ("proxfold/a/b.py", "from .c import x", "proxfold/a/c.py"),
        ("proxfold/a/b.py", "from .. import d", "proxfold/d.py"),
        ("proxfold/a/__init__.py", "from . import c", "proxfold/a/c.py"),
        ("script.py", "import proxfold as p; p.lazy()", "proxfold/d.py"),
        ("script.py", "from proxfold import lazy", "proxfold/d.py"),
    ],
)
def test_every_kind_of_import_is_followed(tmp_path, monkeypatch, importer, line, imported):
    files = {"script.py": "import proxfold.a.b", "proxfold/a/b.py": "", "proxfold/unused.py": ""}
    files |= {"proxfold/__init__.pyi": "from .d import lazy\nfrom .unused import other"}
    files |= {imported: "", importer: f"{files.get(importer, '')}\n{line}"}
    for name, text in files.items():
        path = tmp_path / ("src" if name.startswith("proxfold") else "scripts") / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    monkeypatch.setattr(code, "_SOURCE_ROOT", tmp_path / "src")
    followed = code.code_of(tmp_path / "scripts" / "script.py").files
    assert imported in followed
    assert "proxfold/unused.py" not in followed


def test_a_joint_table_holds_the_configured_experiments_and_no_others(folder):
    with parsed(folder, {"experiments": ["images", "gaussian"]}) as names:
        parts = [Path(path).stem for path in names["parts_of"]("claims")]
    assert parts == ["claims_gaussian", "claims_images"]


def test_one_shipped_model_is_remade_alone(folder):
    assert rules(fingerprints(folder, targets=["models_ampnet"])) == {"train_denoiser"}


@pytest.mark.parametrize(
    ("target", "training"),
    [
        ("gaussian_lbista_tied", "train_gaussian/32-lbista_tied"),
        ("structured_lbista_untied", "train_lbista/structured-lbista_untied"),
    ],
)
def test_one_network_of_the_paper_is_trained_alone(folder, target, training):
    jobs = fingerprints(folder, {"preset": "paper"}, [target])
    assert [job for job in jobs if "train_" in job] == [training]


def test_verdicts_rest_on_each_seed_and_on_the_longer_run(folder, before):
    claims = {"gaussian": {"seeds": 3, "longer": {"gaussian.fast.steps": 999}}}
    jobs = differing(fingerprints(folder, {"claims": claims}), before)
    trained = [job for job in jobs if job.endswith("train_gaussian/32-lbista_tied")]
    runs = [job.partition("/")[0] for job in trained]
    assert runs == ["gaussian.fast.steps=999", "seed=2013", "seed=2014"]
    assert not any("photothermal" in job or "lbista_fig" in job for job in jobs)


def test_each_job_that_applies_a_shipped_model_rests_on_its_file(folder):
    jobs = fingerprints(folder, {"preset": "full"})
    for job, names in {
        "score_masks/score_masks": {"ampnet.npz"},
        "score_real_cameras/score_real_cameras": {"ampnet.npz", "lefista.npz"},
        "score_verdicts/score_verdicts": {"plates.npz"},
    }.items():
        assert {Path(path).name for path in jobs[job].outside} == names


def test_every_rule_has_a_docstring_of_one_line(folder):
    with parsed(folder) as names:
        for rule in names["workflow"].rules:
            assert rule.docstring, rule.name
            assert "\n" not in rule.docstring


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"sed": 1}, "did you mean seed"),
        ({"preset": "fast"}, "preset must be one of full, paper, quick"),
        ({"gaussian": {"pnz": 2}}, "gaussian.pnz"),
        ({"claims": {"gaussian": {"longer": {"gaussian.fast.stepz": 9}}}}, "did you mean steps"),
        ({"claims": {"gaussian": {"longer": {"gaussian.layers": 6}}}}, "changes nothing"),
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
def test_a_wrong_key_or_value_is_named(folder, changes, words):
    with pytest.raises((SystemExit, Exception), match=words) as raised:
        fingerprints(folder, changes, ["photothermal"])
    error = raised.value
    assert isinstance(error, InputError) or isinstance(error.__context__, InputError)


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
