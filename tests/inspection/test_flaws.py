"""Flaws inside the plate, filmed by finite volumes."""

import numpy as np
import pytest

from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.surface import AREA
from proxfold.paper.verdicts.scenes import Feature
from proxfold.photothermal.simulation.simulator import HeatSolver
from proxfold.photothermal.simulation.voids import film_with_voids
from tests.inspection.scenes import any_within, inspected, saved, scene_of, sound, spans


@pytest.mark.parametrize(
    ("flaw", "geometry", "shots"),
    [
        (Feature(5, 7, depths=(0.45, 0.52)), "transmission", 20),
        (Feature(5, 5.4, depths=(0.15, 0.45)), "reflection", 20),
        (Feature(6, 6.07, depths=(0.01, 0.7)), "reflection", 20),
        (Feature(4, 6, depths=(0.5, 2)), "reflection", 1),
    ],
    ids=["delamination", "void", "crack", "hole_under_one_flash"],
)
def test_a_flaw_is_placed_within_a_millimetre_and_makes_no_call(flaw, geometry, shots, tmp_path):
    inspection = inspected(scene_of(flaw, geometry=geometry, shots=shots, line=0.7), tmp_path)
    findings = inspection.findings
    np.testing.assert_allclose(spans(findings.flaws), [flaw[:2]], atol=1 / 3)
    assert findings.flaws["strength"].item() > inspection.evidence.cooling.limit
    assert findings.defects.empty
    assert not findings.withheld
    assert findings.verdict.startswith("1 flaw was found inside.")
    assert not any_within(sound(inspection), *flaw[:2])
    assert inspection.evidence.agreement.best.plate.crossing_s == pytest.approx(0.6, rel=0.03)


def test_a_round_hole_has_a_top_and_a_bottom(tmp_path):
    plate = scene_of(geometry="reflection", plate={"pixel_mm": 0.375}).plate
    rows, columns = (np.mgrid[:48, :72] + 0.5) * plate.pixel_mm
    solid = np.ones((13, 48, 72), bool)
    solid[6:, np.hypot(rows - 8, columns - 16) < 2.5] = False
    times_s, heat = (np.arange(24) - 2.3) / 40, np.ones((1, 48, 72))
    video = HeatSolver(plate, (48, 72), times_s).film(heat)
    video += film_with_voids(plate, heat, solid, times_s)
    video -= film_with_voids(plate, heat, solid | True, times_s)
    video = 300 * video / video.max() + np.random.default_rng(0).normal(1000, 1, video.shape)
    keys = plate.model_dump() | {"axes": ["shot", "frame", "row", "column"], "frame_rate_hz": 40}
    findings = inspect_plate(*saved(video, keys, tmp_path)).findings
    np.testing.assert_allclose(findings.flaws[AREA], [[13.5, 18.5, 5.5, 10.5]], atol=1)
    assert findings.inspected_share > 0.5


def test_a_plate_that_is_thin_everywhere_is_a_wrong_set_up_and_no_flaw(tmp_path):
    findings = inspected(scene_of(shots=12, keys={"thickness_mm": 4}), tmp_path).findings
    assert findings.flaws.empty
    assert findings.reason.endswith("It fits thickness_mm 3 (set-up: 4).")


def test_a_few_shots_of_uneven_light_give_no_verdict_on_the_face(tmp_path):
    findings = inspected(scene_of(shots=4), tmp_path).findings
    assert findings.withheld
    assert findings.defects.empty
    assert "even light" in findings.reason


@pytest.mark.parametrize("geometry", ["transmission", "reflection"])
def test_without_voids_the_two_solvers_agree(geometry):
    plate, times_s = scene_of(geometry=geometry).plate, np.array([-0.1, 0.08, 0.2, 0.5])
    heat = np.exp(-np.square(np.arange(40) - 12) / 30)[None]
    expected = HeatSolver(plate, (40,), times_s).film(heat)
    found = film_with_voids(plate, heat, np.ones((25, 40), bool), times_s)
    np.testing.assert_allclose(found, expected, atol=0.005 * expected.max())
