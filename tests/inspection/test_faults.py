"""Each fault of a recording must leave the calls of the clean one, and be counted."""

import dataclasses

import numpy as np
import pytest

from proxfold.inspection.demonstration import FIVE_PAIRS, Demonstration
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.setup import Setup
from proxfold.inspection.surface import Reason
from tests.inspection.plates import PLATE, SMALL, STRIPES, THERMOGRAMS, filmed, stored


def edges_of(inspection):
    assert inspection.findings.reason is None
    return inspection.findings.defects[["left_mm", "right_mm"]].to_numpy()


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return inspect_plate(*stored(tmp_path_factory.mktemp("clean"), filmed()))


def test_the_clean_recording_gives_its_stripes_and_needs_no_repair(clean):
    np.testing.assert_allclose(edges_of(clean), STRIPES, atol=0.15)
    assert not any(repair.count for repair in clean.evidence.repairs)
    assert clean.evidence.agreement.used.pulse_start_s == pytest.approx(0.1037, abs=1e-4)


def put(where, value, dtype=np.uint16):
    def spoil(video):
        video = video.astype(dtype)
        video[where] = value
        return video

    return spoil


def frozen(video):
    video[::3, 22] = video[::3, 21]
    return video


def drifting(video):
    rng, ramp = np.random.default_rng(0), np.linspace(0, 1, video.shape[1])[:, None, None]
    slopes = rng.normal(200, 100, (len(video), 1, 1, 1)) * np.linspace(0.5, 1, video.shape[3])
    return video + rng.normal(0, 300, (len(video), 1, 1, 1)) + slopes * ramp


def marked(video):
    video[..., 107:110] = 0.8 * video[..., 107:110]
    return video


def late(video):
    video[5] = np.roll(video[5], 8, axis=0)
    video[5, :8] = video[5, 8:16]
    return video


HOT = np.s_[:, 20:30, [0, 1, 3], [88, 110, 204]]
FAULTS = {
    "dead": (put(np.s_[:, :, [0, 1, 3], [88, 110, 204]], [0, 6000, 16383]), {}, "dead pixels", 3),
    "nan": (put(HOT, np.nan, np.float32), {}, "pixels that read NaN", 3),
    "absolute_zero": (put(HOT, -273.15, np.float32), {}, "pixels that read −273.15 or 0", 3),
    "saturated": (put(HOT, 65535), {}, "saturated pixels", 3),
    "clipped": (lambda video: np.minimum(video, 9900), {}, "saturated pixels", None),
    "blank": (put(np.s_[::4, [0, 25]], 0), {}, "blank frames", 30),
    "frozen": (frozen, {}, "frozen frames", 20),
    "blank_shot": (put(7, 0), {}, "shots with too few sound frames", 1),
    "late_shot": (late, {}, "shots with another course in time", 1),
    "masked_marker": (marked, {"masks": [{"columns": [107, 110]}]}, "masked pixels", 12),
    "unmasked_marker": (marked, {}, "marks outside the masks", 1),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_counted_and_changes_no_call(name, clean, tmp_path):
    spoil, keys, what, count = FAULTS[name]
    inspection = inspect_plate(*stored(tmp_path, spoil(filmed()), **keys))
    np.testing.assert_allclose(edges_of(inspection), edges_of(clean), atol=0.06)
    counted = {repair.what: repair.count for repair in inspection.evidence.repairs}[what]
    assert counted == count if count else counted > 0


@pytest.mark.parametrize(
    ("change", "keys"),
    [
        (drifting, {}),
        (lambda video: video[:, 11:], {}),
        (lambda video: video, {"frames": [4, 60], "pulse_start_s": 0.1037}),
        (lambda video: video, {"pulse_start_s": 0.11}),
        (lambda video: video.swapaxes(2, 3), {"stripes": "horizontal"}),
        (lambda video: video / 100 - 60, {"diffusivity_mm2_s": None, "material": "mild steel"}),
    ],
    ids=[
        "drift",
        "no_frame_before_the_pulse",
        "given_start",
        "rough_start",
        "horizontal",
        "celsius_and_preset",
    ],
)
def test_another_way_of_recording_changes_no_call(change, keys, clean, tmp_path):
    inspection = inspect_plate(*stored(tmp_path, change(filmed()), **keys))
    np.testing.assert_allclose(edges_of(inspection), edges_of(clean), atol=0.06)


def test_a_region_of_interest_keeps_the_positions_of_the_whole_image(clean, tmp_path):
    video = np.pad(filmed(), ((0, 0), (0, 0), (1, 2), (20, 5)))
    inspection = inspect_plate(*stored(tmp_path, video, rows=[1, 5], columns=[20, 340]))
    np.testing.assert_allclose(
        edges_of(inspection), edges_of(clean) + 20 * PLATE.pixel_mm, atol=1e-3
    )
    assert inspection.findings.positions_mm[0] == pytest.approx(20.5 * PLATE.pixel_mm)


@pytest.mark.parametrize(
    ("change", "keys", "end", "stripes"),
    [
        (lambda video: video, {"columns": [0, 240]}, "right", STRIPES[:3]),
        (
            lambda video: video[:, 27] - video[:, :10].mean(axis=1),
            {"columns": [100, 320], **THERMOGRAMS},
            "left",
            STRIPES[2:],
        ),
    ],
    ids=["video", "thermograms"],
)
def test_a_region_through_warm_metal_loses_only_a_margin(change, keys, end, stripes, tmp_path):
    inspection = inspect_plate(*stored(tmp_path, change(filmed()), **keys))
    np.testing.assert_allclose(edges_of(inspection), stripes, atol=0.3)
    findings = inspection.findings
    margin = findings.not_inspected[findings.not_inspected["reason"] == Reason.MARGIN]
    assert margin[f"{end}_mm"].item() == pytest.approx(findings.span_mm[end == "right"])
    assert f"the {end} end" in " ".join(inspection.evidence.notes)
    assert findings.flaws.empty


def test_a_wide_mark_on_the_rear_face_is_named(tmp_path):
    video = filmed() * np.where(np.arange(320) // 35 == 3, 0.95, 1)
    findings = inspect_plate(*stored(tmp_path, video)).findings
    assert "has a mark" in findings.reason
    assert findings.defects.empty


def test_the_heated_face_gives_the_same_stripes(tmp_path):
    front = dataclasses.replace(SMALL, plate=PLATE.changed({"geometry": "reflection"}))
    inspection = inspect_plate(*stored(tmp_path, filmed(front), geometry="reflection"))
    np.testing.assert_allclose(edges_of(inspection), STRIPES, atol=0.15)


def test_five_pairs_as_raw_video_with_all_faults_give_ten_stripes_and_nothing_else(tmp_path):
    Demonstration(rows=2).write(tmp_path)
    inspection = inspect_plate([tmp_path], Setup.load(tmp_path / "setup.yaml"))
    for file in tmp_path.glob("*.npy"):
        file.unlink()
    errors = np.abs(edges_of(inspection) - FIVE_PAIRS.pairs_mm.reshape(10, 2))
    # The first pair's gap of 0.5 mm is at the limit of resolution.
    assert errors[:2].max() < 0.25
    assert errors[2:].max() < 0.15
    found = {repair.what for repair in inspection.evidence.repairs if repair.count}
    assert {"dead pixels", "saturated pixels", "blank frames", "frozen frames"} <= found
