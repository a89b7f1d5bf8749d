"""The files that `reconstruct` writes. `test_report_in_browser.py` looks at the page."""

import dataclasses
import hashlib
import html
import json
import re
from datetime import date
from importlib import metadata

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st

from proxfold.inspection.areas import moved, rectangles
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.report.packing import block_for, fair_share, thinned
from proxfold.inspection.report.uninspected import patches
from proxfold.inspection.report.writing import write_results
from proxfold.inspection.surface import AREA
from tests.inspection.plates import STRIPES, THERMOGRAMS, filmed, stored
from tests.inspection.reports import figures_in, invented, text_of

ALWAYS = {"defects.csv", "flaws.csv", "not_inspected.csv", "pattern.csv"}
ALWAYS |= {"report.html", "results.json"}
ABSORPTION = {"absorption.csv", "absorption.tif", "absorption_interval.tif"}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(proxfold, tmp_path, out):
    def run(video, *options, **changes):
        (path,), _ = stored(tmp_path, video, **changes)
        files = ["--setup", tmp_path / "setup.yaml", "--out", out]
        return proxfold("reconstruct", path, *files, *options)

    return run


@pytest.fixture
def written(tmp_path, out):
    def written(**options):
        inspection = invented(tmp_path, **options)
        write_results(inspection, out)
        return inspection, page_in(out)

    return written


def page_in(folder):
    return (folder / "report.html").read_text("utf-8")


def names_in(folder):
    return {file.name for file in folder.iterdir() if not file.name.startswith(".")}


def test_the_page_is_whole_offline_and_keeps_a_users_text_as_text(run, out, tmp_path):
    video, title = filmed(), "<script>alert(1)</script> & $x$"
    video[:, :, 1, 50], video[3, 40] = 0, 0
    result, page = run(video, title=title), page_in(out)
    assert (result.returncode, result.stderr) == (0, "")
    assert re.match(r"4 defects were found\..* \d+% of the region was inspected", result.stdout)
    assert text_of(page, "verdict") == result.stdout.split(" See ")[0]
    defects = pd.read_csv(out / "defects.csv")
    np.testing.assert_allclose(defects[["left_mm", "right_mm"]], STRIPES, atol=0.15)
    assert all(f"{left:.2f}" in text_of(page, "defects") for left in defects["left_mm"])
    assert "<script>alert" not in page
    assert html.escape(title) in page
    assert all(
        link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="(.*?)"', page)
    )
    assert "Dead pixels 1 left out row 1, column 50" in text_of(page, "repairs")
    assert "video.npy, shot 3, frame 40" in text_of(page, "repairs")
    digest = hashlib.sha256((tmp_path / "video.npy").read_bytes()).hexdigest()
    stated = (metadata.version("proxfold"), str(date.today()), "at least 1.5 times")
    for words in (f"{digest}  video.npy", *stated, "simulations only", "No real plate"):
        assert words in page
    assert str(tmp_path) not in page + (out / "results.json").read_text()


@pytest.mark.parametrize(
    ("video", "changes", "words"),
    [
        (filmed, {"thickness_mm": 4.5}, "thickness_mm"),
        (filmed, {"geometry": "reflection"}, "transmission"),
        (lambda: filmed()[:, :10], {}, "no pulse"),
    ],
    ids=["thickness", "face", "no_pulse"],
)
def test_without_grounds_there_is_no_result_but_a_reason(run, out, video, changes, words):
    result = run(video(), **changes)
    assert result.returncode == 3
    assert result.stdout.startswith("No result: the plate was not inspected.")
    assert words in result.stderr
    assert words in text_of(page_in(out), "verdict")
    assert names_in(out) == ALWAYS
    assert pd.read_csv(out / "defects.csv").empty
    assert pd.read_csv(out / "flaws.csv").empty
    whole = [[0, 41.6, 0, 0.52, "no result"]]
    assert pd.read_csv(out / "not_inspected.csv").values.tolist() == whole
    assert json.loads((out / "results.json").read_text())["withheld"]


def test_the_report_of_thermograms_says_what_was_not_checked(run, out):
    rises = filmed()[:, 27] - filmed()[:, :10].mean(axis=1)
    result = run(rises, **THERMOGRAMS)
    assert result.returncode == 0
    assert "The inside was not examined." in result.stdout
    assert "<b>not checked</b>" in page_in(out)


def test_masks_and_rows_outside_the_region_are_grey_and_named(run, out):
    run(filmed(), rows=[1, 4], masks=[{"rows": [1, 2], "columns": [150, 170]}])
    page = page_in(out)
    assert re.search(r"masked \(2%\).*not counted: row 0 of the image", text_of(page, "gaps"))
    figures = figures_in(page)
    assert figures["whole"]["y"] == pytest.approx([0.52, 0])
    region, *_, masks = figures["linked"]["plate"]["data"]
    assert region["width"] == pytest.approx([0.39])
    assert masks["hovertext"] == ["Not inspected: masked<br>19.50 to 22.10 mm"]
    assert masks["y"] == pytest.approx([0.195])
    for name in {"pattern-map", "cooling-map"} & set(figures["linked"]):
        assert 19.5 in figures["linked"][name]["data"][-1]["base"]


def test_a_region_that_cuts_through_warm_metal_gets_advice(run, out):
    assert run(filmed(), columns=[70, 320]).returncode == 0
    assert "columns 0 to 69 of the image. To inspect the margins, widen columns" in text_of(
        page_in(out), "gaps"
    )


def test_the_rectangles_of_a_round_patch_are_one_row_on_the_page(tmp_path):
    inspection = invented(tmp_path, defects=0, image=(50, 100), rows=[10, 50])
    row, column = np.indices((40, 100))
    disc = np.hypot(row - 20, column - 30) < 10.1
    areas = moved(rectangles(disc, 0.13), 0, 1.3).assign(reason="masked")
    findings = dataclasses.replace(inspection.findings, not_inspected=areas)
    (patch,) = patches(dataclasses.replace(inspection, findings=findings))
    assert len(areas) > 10
    assert [patch[edge] / 0.13 for edge in AREA] == pytest.approx([20, 41, 20, 41])
    assert patch["share"] == disc.mean()


def test_results_json_holds_the_numbers_of_the_tables(written, out):
    inspection, _ = written(defects=7)
    results = json.loads((out / "results.json").read_text(), parse_constant=pytest.fail)
    assert (results["format"], results["version"]) == ("proxfold results", 1)
    assert results["verdict"] == inspection.findings.verdict
    for name, count in (("defects", 7), ("flaws", 1), ("not_inspected", 3)):
        table = pd.read_csv(out / f"{name}.csv")
        assert len(table) == count
        assert results[name] == table.replace(np.nan, None).to_dict("records")


@pytest.mark.parametrize("stripes", ["vertical", "horizontal"])
def test_the_absorptions_image_lies_on_the_cameras(written, out, stripes):
    across, along = ("columns", "rows") if stripes == "vertical" else ("rows", "columns")
    region = {across: [10, 90], along: [5, 40], "stripes": stripes}
    inspection, _ = written(defects=3, image=(40, 100), spots=True, **region)
    absorption = inspection.findings.absorption
    images = [tifffile.imread(out / "absorption.tif")]
    images += list(tifffile.imread(out / "absorption_interval.tif"))
    for image, values in zip(images, dataclasses.astuple(absorption), strict=False):
        expected = np.pad(values, [(5, 0), (10, 10)], constant_values=np.nan).astype(np.float32)
        np.testing.assert_array_equal(image, expected if stripes == "vertical" else expected.T)
    table = pd.read_csv(out / "absorption.csv")
    assert list(table) == ["position_mm", "absorption", "absorption_low", "absorption_high"]
    np.testing.assert_allclose(table["position_mm"], 0.13 * np.arange(10.5, 90))
    known = np.ma.masked_invalid(absorption.value).mean(axis=0).filled(np.nan)
    np.testing.assert_allclose(table["absorption"], known, rtol=1e-5)


def test_labels_follow_the_stripes_and_the_unit(tmp_path, out):
    inspection = invented(tmp_path, defects=2, stripes="horizontal")
    inspection.shots.unit = "<b>%{x}K"
    write_results(inspection, out)
    page = page_in(out)
    assert "Top edge (mm) Bottom edge (mm) Height (mm) Left to right" in text_of(page, "defects")
    assert "Rise in each shot (&lt;b&gt;%{x}K)" in page
    thermograms = figures_in(page)["linked"]["thermograms"]
    assert "top edge" in thermograms["layout"]["xaxis"]["title"]["text"]
    assert "Rise (&lt;b&gt;&#37;{x}K)" in thermograms["data"][0]["hovertemplate"]


def test_a_small_probability_looks_small(tmp_path, out):
    inspection = invented(tmp_path, defects=0)
    faint = dataclasses.replace(inspection.findings, pattern=0.001 * (np.arange(1280) == 600))
    write_results(dataclasses.replace(inspection, findings=faint), out)
    figure = figures_in(page_in(out))["linked"]["pattern"]
    assert figure["layout"]["yaxis"]["range"] == pytest.approx([0, 1], abs=0.05)
    np.testing.assert_allclose(figure["data"][-1]["y"], faint.pattern, rtol=1e-3)


@pytest.mark.parametrize("spots", [False, True])
def test_a_close_up_shows_its_defect_with_edges_intervals_and_threshold(written, spots):
    inspection, page = written(defects=4, image=(120, 300), spots=spots)
    defect, figure = inspection.findings.defects.iloc[1], figures_in(page)["close_ups"]["defect-2"]
    assert defect.width_mm / np.ptp(figure["layout"]["xaxis"]["range"]) > 0.3
    shapes = [(shape["x0"], shape["x1"], shape["y0"]) for shape in figure["layout"]["shapes"]]
    assert (0, 1, 1.5 if spots else 0.5) in shapes
    for side in ("left", "right"):
        assert (defect[f"{side}_mm"], defect[f"{side}_mm"], 0) in shapes
        assert (defect[f"{side}_low_mm"], defect[f"{side}_high_mm"], 0) in shapes
    (line,) = (t for t in figure["data"] if t["type"] == "scatter" and "hoverinfo" not in t)
    high = line["x0"] + line["dx"] * np.flatnonzero(line["y"] > (2 if spots else 0.5))
    assert high[[0, -1]] == pytest.approx([defect.left_mm, defect.right_mm], abs=0.13)
    assert any(trace["type"] == "heatmap" for trace in figure["data"]) == spots


def test_every_figure_has_its_place_and_plotly_knows_all_its_keys(written):
    _, page = written(defects=1, image=(40, 100), spots=True)
    figures = figures_in(page)
    every = figures["linked"] | figures["others"] | figures["close_ups"]
    assert {"absorption-map", "cooling-map", "course", "defect-1", "flaw-1"} <= set(every)
    assert all(re.search(f'<div id="{name}(-plot)?"', page) for name in every)
    assert every["light_of_each_shot-shift_mm"]["layout"]["yaxis"]["title"]["text"] == "Shift (mm)"
    go.Layout(figures["template"]["layout"])
    for figure in every.values():
        go.Figure(figure["data"], figure["layout"])


@pytest.mark.parametrize(
    "options",
    [
        {"defects": 400, "image": (512, 640), "shots": 1500, "spots": True},
        {"defects": 400, "image": (24, 16_384)},
    ],
    ids=["spots", "wide"],
)
def test_the_page_stays_under_5_mb(written, out, options):
    _, page = written(**options)
    assert (out / "report.html").stat().st_size < 5e6
    assert "the first 300 of 400" in page


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(1, 60), st.integers(1, 90), st.integers(1, 500))
def test_thinning_meets_its_budget_and_keeps_the_peak_in_its_place(rows, columns, cells):
    values = np.random.default_rng(cells).normal(size=(rows, columns))
    values[0, 1:2] = np.nan
    block = block_for(values.shape, cells)
    thin = thinned(values, block)
    assert thin.size <= cells
    row, column = np.unravel_index(np.nanargmax(np.abs(values)), values.shape)
    assert thin[row // block[0], column // block[1]] == values[row, column]


def test_small_maps_leave_their_share_to_large_ones():
    assert fair_share([10, 500, 900], 610) == 300
    assert fair_share([10, 500, 900], 2000) == 900


def test_no_file_of_an_earlier_run_stays_but_the_users_own_do(written, out):
    written(defects=1, image=(40, 100), spots=True)
    assert names_in(out) == ALWAYS | ABSORPTION
    (out / "notes.txt").write_text("mine")
    written(defects=1)
    assert names_in(out) == ALWAYS | {"notes.txt"}


def test_a_foreign_file_is_replaced_only_by_force(run, out):
    out.mkdir()
    (out / "flaws.csv").write_text("mine")
    no_pulse = filmed()[:, :10]
    result = run(no_pulse)
    assert (result.returncode, names_in(out)) == (1, {"flaws.csv"})
    assert "--force" in result.stderr
    assert (out / "flaws.csv").read_text() == "mine"
    assert run(no_pulse, "--force").returncode == 3
    assert run(no_pulse).returncode == 3
    assert pd.read_csv(out / "flaws.csv").empty


@pytest.mark.parametrize(
    ("recording", "setup", "words"),
    [
        ("pattern.csv", "setup.yaml", "pattern.csv: is an input"),
        ("video.npy", "results.json", "results.json: is an input"),
        (".", "setup.yaml", "folder of their own"),
    ],
)
def test_an_input_is_never_replaced(proxfold, tmp_path, recording, setup, words):
    stored(tmp_path, filmed()[:1])
    (tmp_path / "pattern.csv").write_text("1,2\n")
    (tmp_path / "setup.yaml").rename(tmp_path / setup)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    options = ["--setup", tmp_path / setup, "--out", tmp_path, "--force"]
    assert words in proxfold("reconstruct", tmp_path / recording, *options).stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_an_interrupted_run_leaves_the_earlier_results(written, tmp_path, out, monkeypatch):
    written(defects=1)
    earlier = {file: file.read_bytes() for file in out.iterdir()}

    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("proxfold.inspection.report.writing.render_page", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_results(inspect_plate(*stored(tmp_path, filmed()[:, :10])), out)
    assert {file: file.read_bytes() for file in out.iterdir()} == earlier
