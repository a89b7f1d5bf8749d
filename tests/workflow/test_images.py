from pathlib import Path

import pandas as pd
import pytest

from proxfold.base.errors import InputError
from proxfold.base.settings import merged, read_yaml
from proxfold.compressive.methods import SHIPPED
from proxfold.learning.model_file import ModelFile
from proxfold.paper.config import load_config
from proxfold.paper.images.config import METHODS, ShippedModels
from proxfold.paper.images.photographs import TEST
from proxfold.paper.images.poster_claims import poster_claims
from proxfold.paper.images.published import poster_table
from proxfold.paper.images.recipes import training_photographs

ROOT = Path(__file__).parents[2]


def _config(preset, **images):
    values = merged(read_yaml(ROOT / "config.yaml"), {"preset": preset, "images": images})
    return load_config(values, ROOT / "workflow" / "presets").images


def test_the_target_makes_its_tables_and_figures(tiny_workflow):
    tiny_workflow("images")
    results = tiny_workflow.folder / "results" / "quick"
    images = pd.read_csv(results / "tables" / "images.csv")
    assert set(zip(images.image, images.method, strict=True)) == {
        (i, m) for i in TEST for m in METHODS
    }
    assert images[images.method != "l1"].psnr_db.between(10, 60).all()
    assert images.published_psnr_db.isna().all()
    tuning = pd.read_csv(results / "tables" / "image_tuning.csv")
    assert tuning[tuning.chosen].psnr_db.tolist() == [tuning.psnr_db.max()]
    claims = pd.read_csv(results / "tables" / "claims_images.csv")
    assert set(claims[claims.source == "LEFISTA table"].verdict) == {"not testable"}
    for name in ("lefista_images.png", "lefista_curves.pdf"):
        assert (results / "figures" / name).stat().st_size > 5000


@pytest.mark.parametrize(("shortfall", "verdicts"), [(0.4, [True, True]), (0.7, [False, True])])
def test_verdicts_follow_the_scores(shortfall, verdicts):
    scores = poster_table().assign(purpose="table", ssim=1.0)
    scores["psnr_db"] = scores.pop("published_psnr_db") - shortfall
    scores["options"] = '{"layers": 50, "rounds": 4, "iterations": 50}'
    claims = list(poster_claims(scores.drop(columns="published_ssim"), 0.3))
    holds = {claim.claim.partition(" at ")[0]: claim.holds for claim in claims}
    assert [holds["lefista on barbara"], holds["sara on peppers"]] == verdicts
    assert [claim.holds for claim in claims[-3:]] == [True, None, True]


def test_the_shipped_models_have_the_schedules_that_remake_them():
    schedules = ShippedModels().model_dump(mode="json")
    assert ModelFile.load(SHIPPED["ampnet"]).settings == schedules["ampnet"]
    assert ModelFile.load(SHIPPED["lefista"]).settings["training"] == schedules["lefista"]


def test_the_paper_preset_has_the_posters_schedule_and_takes_a_folder(tmp_path):
    (tmp_path / "n01").mkdir()
    for name in ("a.JPEG", "b.png", "._a.JPEG", "notes.txt"):
        (tmp_path / "n01" / name).touch()
    images = _config("paper", photographs=tmp_path)
    assert [file.name for file in training_photographs(images)] == ["a.JPEG", "b.png"]
    schedule = images.lefista
    assert (schedule.steps * schedule.batch / 43560, schedule.learning_rate) == (20, 1e-5)


@pytest.mark.parametrize(
    ("images", "message"),
    [
        ({"rates": [0.2]}, "figure_rate"),
        ({"options": {"sarah": {}}}, "unknown method"),
        ({"tuning": {"sara": [{"flor": 1}]}}, "did you mean floor"),
        ({"block": 32}, "trained for 64"),
    ],
)
def test_faulty_configuration_is_named(images, message):
    with pytest.raises(InputError, match=message):
        _config("quick", **images)
