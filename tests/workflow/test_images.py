from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from proxfold.base.errors import InputError
from proxfold.base.settings import merged, read_yaml
from proxfold.compressive.methods import SHIPPED
from proxfold.learning.model_file import ModelFile
from proxfold.paper.config import load_config
from proxfold.paper.images.config import METHODS, ShippedModels
from proxfold.paper.images.photographs import TEST
from proxfold.paper.images.poster_claims import comparisons, poster_claims
from proxfold.paper.images.published import poster_table
from proxfold.paper.images.recipes import training_photographs

ROOT = Path(__file__).parents[2]


def _config(preset, **images):
    values = merged(read_yaml(ROOT / "config.yaml"), {"preset": preset, "images": images})
    return load_config(values, ROOT / "workflow" / "presets").images


def test_the_target_makes_its_tables_and_figures(beyond_lbista):
    images = pd.read_csv(beyond_lbista / "tables" / "images.csv")
    assert set(zip(images.image, images.method, strict=True)) == {
        (i, m) for i in TEST for m in METHODS
    }
    assert images[images.method != "l1"].psnr_db.between(10, 60).all()
    assert images.published_psnr_db.isna().all()
    tuning = pd.read_csv(beyond_lbista / "tables" / "image_tuning.csv")
    assert tuning[tuning.chosen].psnr_db.tolist() == [tuning.psnr_db.max()]
    claims = pd.read_csv(beyond_lbista / "tables" / "claims_images.csv")
    assert set(claims[claims.source == "LEFISTA table"].verdict) == {"not testable"}
    for name in ("lefista_images.png", "lefista_curves.pdf"):
        assert (beyond_lbista / "figures" / name).stat().st_size > 5000


def poster_scores(lefista_db=0.0, baselines_db=0.0):
    """Return the poster's own table as our scores, with tuned baselines that lead by far."""
    scores = poster_table().assign(ssim=1.0, options='{"layers": 50}')
    ours = scores.method == "lefista"
    scores["psnr_db"] = scores.published_psnr_db + np.where(ours, lefista_db, baselines_db)
    scores["purpose"] = np.where(ours, "table", "as published")
    scores["seconds"] = np.where(ours, 1, 6)
    tuned = scores[~ours].assign(purpose="table", psnr_db=50)
    return pd.concat([scores, tuned]).drop(columns=["published_psnr_db", "published_ssim"])


def test_the_poster_is_judged_against_its_own_baselines_and_not_ours():
    table, lead, depth, speed = poster_claims(poster_scores(), 0.3)
    assert [table.holds, lead.holds, depth.holds, speed.holds] == [True, True, None, True]
    assert (lead.measured, lead.altered) == ("8 of 9", "")
    assert all(row.better == row.rival for row in comparisons(poster_scores()))


@pytest.mark.parametrize(("shortfall", "holds"), [(0.4, True), (0.7, False)])
def test_the_table_is_one_claim_that_follows_the_scores(shortfall, holds):
    assert next(poster_claims(poster_scores(lefista_db=-shortfall), 0.3)).holds == holds


def test_baselines_that_beat_their_published_values_make_another_experiment():
    _, lead, *_ = poster_claims(poster_scores(baselines_db=2), 0.3)
    assert not lead.holds
    assert "2.0 dB above" in lead.altered


def test_full_trains_all_nine_networks_as_the_shipped_ones_are():
    schedule = _config("full").lefista
    assert schedule == ShippedModels().lefista
    assert (len(schedule.rates) * len(schedule.layers), bool(schedule.patience)) == (9, True)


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
