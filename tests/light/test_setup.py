import numpy as np
import pandas as pd
import pytest
from PIL import Image

from proxfold.base.errors import InputError
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.light.reading import read_light
from proxfold.inspection.setup import Setup
from proxfold.recordings.shots import Shots
from tests.light.plates import ARRAY, COLUMNS, STRIPES, inspected, scanned, stored

SCAN = {
    "positions_mm": ARRAY.positions_mm.tolist(),
    "offsets_mm": ARRAY.offsets_mm.tolist(),
    "lit": ARRAY.lit.astype(int).tolist(),
    "width_mm": 0.8,
}
EDGES = np.array(STRIPES)[:, :2]


def read(folder, light, **keys):
    """Return the light for two shots of 20 rows and 30 columns."""
    data, path = stored(folder, np.zeros((2, 20, 30)), light, **keys)
    setup = Setup.load(path)
    return read_light(setup.light, Shots([data], setup), setup).values


def test_a_described_scan_is_the_default_method_and_writes_the_absorption(proxfold, tmp_path):
    data, setup = stored(tmp_path, scanned()[0][:, 0], SCAN)
    result = proxfold("reconstruct", data, "--setup", setup, "--out", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    defects = pd.read_csv(tmp_path / "out" / "defects.csv")
    assert defects[["left_mm", "right_mm"]].to_numpy() == pytest.approx(EDGES, abs=0.1)
    assert defects["absorbs"].tolist() == ["more", "more", "less", "more"]
    absorption = pd.read_csv(tmp_path / "out" / "absorption.csv")["absorption"]
    assert absorption[[160, 200, 280]].tolist() == pytest.approx([1, 0.3, 2], rel=0.1)
    assert absorption[:30].isna().all()


def test_the_contrast_decides_what_is_called(tmp_path):
    findings = inspected(tmp_path, scanned()[0][:, 0], SCAN, contrast=2.5)
    assert findings.defects["left_mm"].tolist() == pytest.approx(EDGES[:3, 0], abs=0.1)


def test_stripes_near_the_ends_of_a_cut_region_are_called_on_the_whole_image(tmp_path):
    light = ARRAY.illumination(COLUMNS, 0.1).values[:, 0]
    defects = inspected(tmp_path, scanned()[0][:, 0], light, columns=[90, 310]).defects
    assert defects[["left_mm", "right_mm"]].to_numpy() == pytest.approx(EDGES, abs=0.15)


def test_another_method_ignores_the_light_and_this_one_needs_it(tmp_path):
    data, path = stored(tmp_path, scanned()[0][:, 0], "absent.npy")
    setup = Setup.load(path)
    assert inspect_plate([data], setup, "covnet").findings.method == "covnet"
    with pytest.raises(InputError, match="needs the key `light`"):
        inspect_plate([data], setup.model_copy(update={"light": None}), "Known_Light")


@pytest.mark.parametrize("stripes", ["vertical", "horizontal"])
@pytest.mark.parametrize("white", [np.True_, np.uint8(255), np.uint16(65535)])
def test_pictures_land_on_the_pixels_that_they_cover(tmp_path, stripes, white):
    (tmp_path / "patterns").mkdir()
    for name, row in (("p9.PNG", 0), ("p10.png", 1)):
        picture = np.zeros((2, 3), white.dtype)
        picture[row, 2] = white
        Image.fromarray(picture).save(tmp_path / "patterns" / name)
    light = {"pictures": "patterns", "pixel_mm": 0.5, "origin_mm": [0.25, -0.1]}
    expected = np.zeros((2, 20, 30))
    expected[0, :4, 12:18] = expected[1, 4:9, 12:18] = [0.5, 1, 1, 1, 1, 0.5]
    found = read(tmp_path, light, stripes=stripes)
    assert (found if stripes == "vertical" else found.mT) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("profile", ["flat", "gaussian"])
def test_lines_and_spots_have_their_place_and_their_width_at_half_height(tmp_path, profile):
    shape = {"width_mm": 0.6, "profile": profile}
    line = read(tmp_path, {"positions_mm": [1.5, 9], **shape})[0, 0]
    spot = read(tmp_path, {"positions_mm": [[1.5, 0.85], [-9, 9]], **shape})[0]
    for values in (line, spot[8]):
        assert np.flatnonzero(values > values.max() / 2).tolist() == list(range(12, 18))
    assert np.average(np.arange(20), weights=spot.sum(axis=1)) == pytest.approx(8, abs=0.01)


@pytest.mark.parametrize(
    ("light", "message"),
    [
        (np.ones((3, 30)), "has 3 shots, and the recording has 2"),
        (np.ones((2, 30, 20)), r"\(shots, 30\) or \(shots, 20, 30\)"),
        (np.ones((2, 30), complex), "real numbers"),
        (np.full((2, 30), np.nan), "NaN"),
        (-np.ones((2, 30)), "negative"),
        (np.zeros((2, 30)), "none of the light falls"),
        ("absent.npy", "No such file"),
        (".", "is a folder"),
        ({"pictures": ".", "pixel_mm": 1}, "is no folder with"),
        ({"pictures": "."}, "pictures needs pixel_mm"),
        ({"file": "a.npy", "width_mm": 1}, "width_mm has no meaning beside file"),
        ({"positions_mm": [500, 600], "width_mm": 1}, "none of the light falls"),
        ({"positions_mm": [1, 2], "width_mm": 1, "lit": [[1]]}, "lit needs 2 rows"),
        ({"positions_mm": [1, 2], "width_mm": 1, "offsets_mm": [[0, 0]]}, "both hold numbers"),
        ({"positions_mm": [1, "2,5"], "width_mm": 1}, r"positions_mm.numbers.1: [^;]*'2,5'$"),
        ({"position_mm": [1, 2]}, "did you mean positions_mm"),
    ],
)
def test_unusable_light_is_refused_with_its_cause(tmp_path, light, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, light)
