"""A place is sound, or a defect, only on evidence."""

import dataclasses

import numpy as np
import pandas as pd
import pytest

from proxfold.inspection.areas import covered, rectangles
from proxfold.inspection.blind.audit import audit
from proxfold.inspection.findings import judge
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.measuring import measure_video
from proxfold.inspection.surface import AREA, Reason, Surface
from proxfold.paper.verdicts.filming import film
from proxfold.paper.verdicts.scenes import Feature
from proxfold.recordings.shots import Shots
from tests.inspection.scenes import any_within, inspected, saved, scene_of, sound, spans

STRIPE = Feature(5, 5.5, 6)


def measured(scene, folder):
    inputs, setup = saved(*film(scene, np.random.default_rng(0)), folder)
    return measure_video(Shots(inputs, setup), setup), setup


def audited(scene, folder, calls=(), contrast=1.5):
    """Audit the calls of a made-up network; return the result and the positions in doubt."""
    spectra = measured(scene, folder)[0].spectra
    rows = [{"left_mm": 3 * a, "right_mm": 3 * b, "absorbs": "more"} for a, b in calls]
    nowhere = np.zeros(spectra.cells.shape, bool)
    found = audit(spectra, rows, nowhere, nowhere, contrast)
    return found, spectra.cells.centres_mm(1)[np.any(list(found.doubts.values()), (0, 1))] / 3


@pytest.fixture(scope="module")
def striped(tmp_path_factory):
    return inspected(scene_of(STRIPE, rows=4), tmp_path_factory.mktemp("striped"))


def test_an_ordinary_plate_is_inspected_wherever_it_was_lit(striped):
    findings = striped.findings
    np.testing.assert_allclose(spans(findings.defects), [STRIPE[:2]], atol=0.05)
    assert findings.defects.loc[0, ["top_mm", "bottom_mm", "absorbs"]].tolist() == [0, 0.8, "more"]
    assert set(findings.not_inspected["reason"]) == {Reason.UNLIT}
    assert findings.inspected_share == pytest.approx(9.3 / 12, abs=0.03)
    share = f"{int(100 * findings.inspected_share)}% of the region was inspected."
    assert findings.verdict == f"1 defect was found. No flaws were found inside. {share}"


@pytest.mark.parametrize("geometry", ["transmission", "reflection"])
def test_calls_on_the_positions_of_a_coarse_scan_are_refused(geometry, tmp_path):
    centres = np.linspace(1.5, 10.5, 12)
    scene = scene_of(geometry=geometry, shots=12, line=0.25)
    found, doubts = audited(scene, tmp_path, zip(centres - 0.12, centres + 0.12, strict=True))
    assert found.kept == found.spots == []
    assert all(any_within(doubts, centre - 0.1, centre + 0.1) for centre in centres)


def test_what_a_network_misses_is_not_sound_and_what_it_invents_is_not_called(tmp_path):
    faint, dark = Feature(3, 3.35, 1.6), Feature(8, 8.35, 1 / 1.6)
    found, doubts = audited(scene_of(faint, STRIPE, dark), tmp_path, [STRIPE[:2], (9.5, 9.8)])
    assert [call.row["left_mm"] for call in found.kept + found.spots] == [15]
    assert all(any_within(doubts, *each) for each in (faint[:2], dark[:2], (9.5, 9.8)))
    assert not any_within(doubts, 6.3, 7)


@pytest.mark.parametrize(("contrast", "calls"), [(1.5, 1), (3, 0)])
def test_a_patch_over_most_of_the_plate_is_called_if_it_has_the_contrast(contrast, calls, tmp_path):
    found, _ = audited(scene_of(Feature(3, 9, 2)), tmp_path, contrast=contrast)
    edges = [(call.row["left_mm"], call.row["right_mm"]) for call in found.spots]
    assert len(edges) == calls
    np.testing.assert_allclose(edges, [(9, 27)] * calls, atol=0.2)


def test_light_that_every_shot_shares_is_not_taken_for_sound_metal(tmp_path):
    scene = scene_of()
    found, doubts = audited(dataclasses.replace(scene, light=scene.light + 0.1), tmp_path)
    assert found.spots == []
    assert any_within(doubts, 0, 1)


def test_spots_and_a_stripe_that_ends_are_called_with_all_four_edges(tmp_path):
    truth = [(3, 3.5, 0.8, 1.3), (5.5, 6, 0.5, 3), (8, 9, 2, 3)]
    features = [Feature(*area[:2], 6, area[2:]) for area in truth]
    findings = inspected(scene_of(*features, rows=56, shots=24), tmp_path).findings
    errors_mm = 3 * np.abs(spans(findings.defects, AREA) - truth)
    # The stripe is an ellipse, whose tips are too thin to show.
    assert errors_mm[[0, 2]].max() < 0.5
    assert errors_mm[1].max() < 1
    assert findings.flaws.empty
    assert findings.inspected_share > 0.7


def test_a_stripe_in_one_row_of_a_strip_is_a_defect_in_that_row(tmp_path):
    rng = np.random.default_rng(0)
    (marked, keys), (plain, _) = film(scene_of(STRIPE), rng), film(scene_of(rows=3), rng)
    findings = inspect_plate(*saved(np.concatenate([plain, marked], 2), keys, tmp_path)).findings
    np.testing.assert_allclose(findings.defects[AREA], [[15, 16.5, 0.6, 0.8]], atol=0.15)


def test_masked_metal_is_not_sound_and_a_call_ends_at_its_last_measured_row(tmp_path):
    hidden = Feature(8, 8.3, 6)
    masks = [{"rows": [0, 1]}, {"columns": [120, 125]}]
    inspection = inspected(scene_of(STRIPE, hidden, rows=3, keys={"masks": masks}), tmp_path)
    findings = inspection.findings
    np.testing.assert_allclose(findings.defects[AREA], [[15, 16.5, 0.2, 0.6]], atol=0.15)
    masked = findings.not_inspected[findings.not_inspected["reason"] == Reason.MASKED]
    assert covered(masked, (3, 180), 0.2).sum() == 180 + 2 * 5
    assert not any_within(sound(inspection), 8, 8.3)


def test_under_a_tenth_inspected_there_is_no_result(striped):
    unlit = np.arange(180)[None] > 15
    findings = judge(Surface("any", doubts={Reason.UNLIT: unlit}), striped.evidence, striped.setup)
    assert findings.withheld
    assert findings.verdict.startswith("No result")
    assert Reason.UNLIT in findings.reason


def test_a_narrow_gap_between_two_calls_is_not_sound(striped):
    edges = {"left_mm": [9, 10.4, 14], "right_mm": [10, 11, 15], "absorbs": "more"}
    findings = judge(Surface("any", defects=pd.DataFrame(edges)), striped.evidence, striped.setup)
    doubts = findings.not_inspected[findings.not_inspected["reason"] == Reason.UNCERTAIN]
    np.testing.assert_allclose(doubts[["left_mm", "right_mm"]], [[10, 10.4]])


def test_paint_that_also_radiates_more_is_corrected(tmp_path):
    scene = scene_of(STRIPE, Feature(7, 8, 6), geometry="reflection", emissivity=4)
    evidence, _ = measured(scene, tmp_path)
    assert evidence.objection is None
    assert evidence.cooling.flaws.empty
    np.testing.assert_allclose(evidence.rereading.emissivity[[50, 78, 95, 112]], [1, 4, 1, 4], 0.03)


@pytest.mark.parametrize(("diffusivity", "accepted"), [(0.5, True), (15, False)])
def test_anisotropy_is_fitted_for_a_laminate_and_named_for_a_metal(diffusivity, accepted, tmp_path):
    plate = {"diffusivity_mm2_s": diffusivity, "pulse_s": 0.45 / diffusivity, "anisotropy": 3}
    evidence, _ = measured(scene_of(shots=4, plate=plate, keys={"anisotropy": None}), tmp_path)
    if accepted:
        assert evidence.objection is None
        assert evidence.measurement.plate.anisotropy == pytest.approx(3, rel=0.02)
    else:
        assert "pixel_mm 0.11" in evidence.objection
        assert "anisotropy" in evidence.objection


def test_rectangles_cover_any_flags_exactly_once():
    rng = np.random.default_rng(0)
    for share in (0, 0.3, 0.8, 1):
        flags = np.repeat(rng.random((5, 12)) < share, rng.integers(1, 4, 5), axis=0)
        areas = rectangles(flags, 0.3)
        counts = sum((covered(areas[n : n + 1], flags.shape, 0.3) for n in areas.index), 0 * flags)
        np.testing.assert_array_equal(counts, flags)


def test_a_second_reading_in_chunks_gives_the_same_frames(striped, monkeypatch):
    whole, kept = next(iter(striped.evidence.rereading))
    monkeypatch.setattr("proxfold.inspection.rereading.CHUNK_PIXELS", 5000)
    np.testing.assert_array_equal(next(iter(striped.evidence.rereading))[0], whole)
    stored = striped.shots[0].read(0, len(kept))
    np.testing.assert_allclose(whole, stored - stored[0], atol=1e-3)


def test_spots_are_called_where_heat_crosses_the_first_row(tmp_path):
    features = [Feature(3, 4, 6, (0.2, 1.2)), Feature(7, 7.7, 6, (3.2, 3.9))]
    scene = scene_of(*features, rows=72, shots=20, line=0.7, keys={"rows": [12, 72]})
    findings = inspected(scene, tmp_path).findings
    np.testing.assert_allclose(spans(findings.defects, AREA), [[7, 7.7, 3.2, 3.9]], atol=1 / 6)
    margin = findings.not_inspected[findings.not_inspected["reason"] == Reason.MARGIN]
    assert margin["top_mm"].min() == pytest.approx(findings.along_mm[0])
    assert findings.flaws.empty
