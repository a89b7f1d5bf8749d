import dataclasses
import hashlib
import html
import re
from importlib import metadata

import numpy as np
import pandas as pd
import pytest

from proxfold.base.errors import InputError
from proxfold.inspection.demonstration import Demonstration
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.report.writing import write_results
from tests.inspection.plates import SMALL, SPECIMEN, STRIPES, THERMOGRAMS, filmed, stored


@pytest.fixture
def run(proxfold, tmp_path):
    def run(video, **changes):
        (path,), _ = stored(tmp_path, video, **changes)
        out = tmp_path / "out"
        result = proxfold("reconstruct", path, "--setup", tmp_path / "setup.yaml", "--out", out)
        return result, (out / "report.html").read_text("utf-8"), pd.read_csv(out / "defects.csv")

    return run


def test_the_page_is_whole_offline_and_keeps_a_users_text_as_text(run, tmp_path):
    video, title = filmed(), "<script>alert(1)</script> & $x$"
    video[:, :, 1, 50] = 0
    result, page, defects = run(video, title=title)
    assert (result.returncode, result.stderr) == (0, "")
    assert "4 defects were found." in result.stdout
    np.testing.assert_allclose(defects[["left_mm", "right_mm"]], STRIPES, atol=0.15)
    assert all(f"{left:.2f}" in page for left in defects["left_mm"])
    assert "<script" not in page
    assert html.escape(title) in page
    links = re.findall(r'(?:src|href)="([^"]{0,15})', page)
    assert links.count("data:image/png;") == 5
    assert all(link.startswith("data:") for link in links)
    assert re.search(r"Dead pixels</td><td[^>]*>1<", page)
    digest = hashlib.sha256((tmp_path / "video.npy").read_bytes()).hexdigest()
    for words in (
        f"{digest}  video.npy",
        metadata.version("proxfold"),
        "simulations only",
        "No real plate",
    ):
        assert words in page
    assert str(tmp_path) not in page


@pytest.mark.parametrize(
    ("video", "changes", "words"),
    [
        (filmed, {"thickness_mm": 3.75}, "It fits thickness_mm 3 (set-up: 3.75)"),
        (filmed, {"geometry": "reflection"}, "geometry is transmission"),
        (lambda: filmed()[:, :10], {}, "no pulse"),
        (lambda: filmed()[:10, :, :1], {}, "proxfold train --setup"),
    ],
    ids=["thickness", "face", "no_pulse", "outside_the_trained_range"],
)
def test_without_grounds_there_are_no_calls_but_a_reason(run, video, changes, words, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "defects.csv").write_text("left_mm,right_mm\n1,2\n")
    result, page, defects = run(video(), **changes)
    assert result.returncode == 3
    assert words in result.stderr
    assert words in page
    assert "No calls were made." in page
    assert defects.empty
    assert pd.read_csv(tmp_path / "out" / "not_inspected.csv").values.tolist() == [[0, 41.6]]


def test_thermograms_are_repaired_and_their_report_says_what_was_not_checked(run):
    rises = filmed()[:, 27] - filmed()[:, :10].mean(axis=1)
    rises[:, 1, 100], rises[:, 2, 90] = np.nan, 0
    rises[..., 107:110] *= 0.8
    result, page, defects = run(rises + 293, ambient=293, **THERMOGRAMS)
    assert result.returncode == 0
    np.testing.assert_allclose(defects[["left_mm", "right_mm"]], STRIPES, atol=0.3)
    for words in ("<b>not checked</b>", "Dead pixels", "Pixels that read NaN", "Marks outside"):
        assert words in page


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ((2, 5, 1, 20), "5 frames a shot"),
        ((2, 9, 20, 4), "4 columns across the stripes"),
        ((101, 5000, 1, 16), "505,000 frames in all"),
        ((2, 9, 1, 20), "mostly blank"),
    ],
)
def test_a_video_outside_the_limits_is_refused(shape, words, tmp_path):
    with pytest.raises(InputError, match=words):
        inspect_plate(*stored(tmp_path, np.zeros(shape, np.uint8)))


def test_thermograms_that_are_no_rises_are_refused(tmp_path):
    with pytest.raises(InputError, match="set `ambient`"):
        inspect_plate(*stored(tmp_path, filmed()[:, 27], **THERMOGRAMS))


def test_a_stripe_that_ends_shows_in_the_map_and_is_not_called_sound(tmp_path):
    one_pair = SPECIMEN.changed({"absorption": [0.15, 0.15]})
    sound = filmed(dataclasses.replace(SMALL, specimen=one_pair)).astype(float)
    # The simulation scales each recording to the same peak; this restores the ratio.
    sound = 0.3 * (sound - sound[:, :1]) + sound[:, :1]
    video = np.concatenate([filmed()[:, :, :1], sound, sound[:, :, :3]], axis=2)
    findings = inspect_plate(*stored(tmp_path, video)).findings
    on_stripes = np.searchsorted(findings.positions_mm, STRIPES.mean(axis=1))
    assert (findings.map[0, on_stripes] > 0.5).all()
    assert not (findings.map[1:, on_stripes] > 0.5).any()
    reported = np.vstack([findings.defects[["left_mm", "right_mm"]], findings.partial])
    for centre in STRIPES.mean(axis=1):
        assert ((reported[:, 0] < centre) & (centre < reported[:, 1])).any()


def test_an_interrupted_run_leaves_the_earlier_results(tmp_path, monkeypatch):
    inspection = inspect_plate(*stored(tmp_path, filmed()[:, :10]))
    out = tmp_path / "out"
    out.mkdir()
    earlier = {name: name for name in ("pattern.csv", "defects.csv", "report.html")}
    for name, text in earlier.items():
        (out / name).write_text(text)
    write = type(out).write_text

    def interrupted(path, *arguments):
        write(path, *arguments)
        if path.suffix == ".html":
            raise KeyboardInterrupt

    monkeypatch.setattr(type(out), "write_text", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_results(inspection, out)
    assert {file.name: file.read_text() for file in out.iterdir()} == earlier


def test_results_are_not_written_among_the_input(proxfold, tmp_path):
    stored(tmp_path, filmed()[:1])
    result = proxfold(
        "reconstruct", tmp_path, "--setup", tmp_path / "setup.yaml", "--out", tmp_path
    )
    assert "folder of their own" in result.stderr


def test_simulate_writes_a_recording_and_never_into_a_used_folder(proxfold, tmp_path, monkeypatch):
    def small(**options):
        return Demonstration(SMALL.plate, SPECIMEN.changed({"shots_per_position": 1}), **options)

    monkeypatch.setattr("proxfold.inspection.demonstration.Demonstration", small)
    assert "proxfold reconstruct" in proxfold("simulate", "--out", tmp_path, "--rows", 3).stdout
    video = np.load(tmp_path / "shot_6.npy")
    assert (video.shape, video.dtype) == ((60, 3, 320), np.uint16)
    assert "simulated: true" in (tmp_path / "setup.yaml").read_text()
    assert "is not empty" in proxfold("simulate", "--out", tmp_path).stderr
