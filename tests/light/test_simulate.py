import functools

import numpy as np
import pandas as pd
import pytest

from proxfold.inspection import demonstration
from proxfold.inspection.light import demonstrations
from proxfold.photothermal.known_light.simulation.specimens import Square
from proxfold.photothermal.simulation.specimen import Specimen
from tests.light.plates import COARSE

BRIEF = Specimen(columns=160, pair_starts_mm=[14], gaps_mm=[0.6], frames=24, frame_rate_hz=30)


@pytest.fixture(autouse=True)
def _small(monkeypatch):
    square = Square(pixels=80, patterns=20, discs=[(1.5, 0.95)], gaps_mm=[1], solid_gaps_mm=[])
    projected = {"specimen": BRIEF.changed({"columns": 80}), "rows": 80, "square": square}
    for module, name, changes in (
        (demonstration, "Demonstration", {"specimen": BRIEF.changed({"shots_per_position": 1})}),
        (demonstrations, "ScanDemonstration", {"specimen": BRIEF, "marker_mm": (19, 19.4)}),
        (demonstrations, "PatternDemonstration", projected),
    ):
        monkeypatch.setattr(
            module, name, functools.partial(getattr(module, name), COARSE, **changes)
        )


def calls(proxfold, folder, light):
    assert "proxfold reconstruct" in proxfold("simulate", "--out", folder, "--light", light).stdout
    result = proxfold(
        "reconstruct", folder, "--setup", folder / "setup.yaml", "--out", folder / "r"
    )
    assert result.returncode == 0, result.stderr
    return pd.read_csv(folder / "r" / "defects.csv")


def test_the_scans_demonstration_gives_its_stripes(proxfold, tmp_path):
    found = calls(proxfold, tmp_path, "scan")[["left_mm", "right_mm"]].to_numpy()
    assert found == pytest.approx(pd.read_csv(tmp_path / "stripes.csv").to_numpy(), abs=0.15)


def test_the_patterns_demonstration_gives_its_disc_its_two_bars_and_a_map(proxfold, tmp_path):
    found, disc = (
        calls(proxfold, tmp_path, "patterns"),
        pd.read_csv(tmp_path / "features.csv").iloc[0],
    )
    assert len(found) == 3
    assert (
        len(found.query("left_mm < @disc.x_mm < right_mm and top_mm < @disc.y_mm < bottom_mm")) == 1
    )
    assert disc["feature"] == "disc"
    assert (tmp_path / "r" / "absorption.tif").exists()


def test_simulate_repeats_itself_and_replaces_nothing_else_without_force(proxfold, tmp_path):
    for seed in (0, 1):
        assert proxfold("simulate", "--out", tmp_path, "--rows", 3, "--seed", seed).returncode == 0
    video = np.load(tmp_path / "shot_3.npy")
    assert (video.shape, video.dtype) == ((24, 3, 160), np.uint16)
    (tmp_path / "shot_3.npy").write_text("mine")
    assert "--force" in proxfold("simulate", "--out", tmp_path).stderr
    assert (tmp_path / "shot_3.npy").read_text() == "mine"
    assert proxfold("simulate", "--out", tmp_path, "--force").returncode == 0


def test_simulate_does_not_mix_its_shots_with_other_files(proxfold, tmp_path):
    (tmp_path / "mine.npy").write_text("mine")
    assert "is not empty" in proxfold("simulate", "--out", tmp_path).stderr
    assert [file.name for file in tmp_path.iterdir()] == ["mine.npy"]
