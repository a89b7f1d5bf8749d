import numpy as np
import pytest
from scipy import fft

from proxfold.photothermal.known_light import lit_plate
from proxfold.photothermal.known_light.area_modes import AreaMeasurement
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.lit_plate import Cosines, LitPlate
from proxfold.photothermal.known_light.rim import Rim
from proxfold.photothermal.known_light.simulation.camera import Camera
from proxfold.photothermal.known_light.simulation.lamps import FINE, on_pixels
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.simulation.simulator import HeatSolver
from tests.light.plates import COARSE, DISCS, SQUARE, TIME_S, filmed, inspected, projected

CUT = {"rows": [10, 95], "columns": [8, 90]}


def assert_discs(findings, discs=DISCS, within_mm=0.25):
    found, discs = findings.defects, np.array(sorted(discs))
    assert len(found) == len(discs)
    for ends, middles in (
        (["left_mm", "right_mm"], discs[:, 0]),
        (["top_mm", "bottom_mm"], discs[:, 1]),
    ):
        assert found[ends].mean(axis=1).to_numpy() == pytest.approx(middles, abs=within_mm)
    assert found["absorbs"].tolist() == np.where(discs[:, 3] > 0.15, "more", "less").tolist()


@pytest.mark.parametrize("rows", [1, 20])
def test_the_operator_has_its_adjoint(rows):
    rng, cuts = np.random.default_rng(0), ((True, False), (True, True))
    weights, modes = np.ones((1, 9, 11)), np.zeros((3, 9, 11))
    measurement = AreaMeasurement(COARSE, (40, 53), np.array([TIME_S]), weights, modes, 1, cuts)
    light, cosines = rng.random((3, rows, 27), np.float32), (Cosines(9, 40, 2), Cosines(11, 53, 2))
    rim = Rim(measurement, 1 + rng.random((9, 11)), light)
    plate = LitPlate(light, cosines, rng.random((9, 11)), rim, rng.random((3, 3)))
    absorption, data = rng.normal(size=(20, 27)), rng.normal(size=(3, 9, 11))
    product = np.vdot(plate.forward(absorption), data)
    assert np.vdot(absorption, plate.adjoint(data)) == pytest.approx(product, rel=1e-4)


@pytest.mark.parametrize("most", [0, 100], ids=["transform", "matrix"])
def test_cosines_on_joined_pixels_are_those_of_the_repeated_values(most, monkeypatch):
    monkeypatch.setattr(lit_plate, "_MOST_BY_MATRIX", most)
    values, cosines = np.random.default_rng(0).normal(size=20), Cosines(8, 60, 3)
    modes = fft.dct(np.repeat(values, 3), norm="ortho")[:8]
    assert cosines.forward(values) == pytest.approx(modes, abs=1e-5)
    assert np.vdot(cosines.adjoint(modes), values) == pytest.approx(np.vdot(modes, modes), 1e-5)


def test_the_studies_camera_equals_filming_and_filtering_each_frame():
    rng, times_s = np.random.default_rng(0), np.array([0.1, 0.2, 0.6])
    heat = np.repeat(rng.random((4, 100)), FINE, axis=1)
    direct = Camera(COARSE, (100,), times_s, 0.2, 200, 0).line(heat, rng)
    video = HeatSolver(COARSE, (100,), times_s).film(on_pixels(heat, 1))
    modes = Measurement.of_video(video, COARSE, times_s).modes
    assert direct.modes[:, :12] == pytest.approx(np.sqrt(FINE) * modes[:, :12], rel=0.02)


@pytest.mark.parametrize("region", [{}, CUT], ids=["whole", "cut"])
def test_discs_under_patterns_get_their_places_and_absorptions(tmp_path, region):
    thermograms, patterns = projected()
    light = SQUARE.illumination(patterns, 0.2).values
    findings = inspected(tmp_path, thermograms, light, COARSE, **region)
    assert_discs(findings)
    assert findings.defects["contrast"].tolist() == pytest.approx(
        [6.33, 2, 0.33], rel=0.4 if region else 0.15
    )
    assert findings.inspected_share > (0.15 if region else 0.65)


def test_a_cut_through_a_sound_plate_makes_no_call(tmp_path):
    thermograms, patterns = projected(())
    findings = inspected(
        tmp_path, thermograms, SQUARE.illumination(patterns, 0.2).values, COARSE, **CUT
    )
    assert findings.defects.empty
    assert not findings.withheld
    assert "heat crosses the region's edge" in findings.not_inspected["reason"].tolist()


def test_mirrored_patterns_get_a_reason(tmp_path):
    thermograms, patterns = projected()
    light = SQUARE.illumination(patterns, 0.2).values[..., ::-1]
    findings = inspected(tmp_path, thermograms, light, COARSE)
    assert findings.defects.empty
    assert findings.withheld
    assert "not mirrored" in findings.reason


def test_a_scan_of_lines_finds_a_disc_in_two_dimensions(tmp_path):
    positions = np.arange(2, 18.1, 0.8)
    light = Illumination.of_lines(positions[:, None] / 0.2, np.ones((21, 1)), 6, "gaussian", 100)
    heat = light.values * on_pixels(SQUARE.painted([DISCS[0]], [], 0.2), 2)
    thermograms = filmed(heat, COARSE, [TIME_S], np.random.default_rng(0))[:, 0]
    scan = {"positions_mm": positions.tolist(), "width_mm": 1.2, "profile": "Gaussian"}
    assert_discs(inspected(tmp_path, thermograms, scan, COARSE), DISCS[:1])


@pytest.mark.parametrize(("width", "profile"), [(17, "gaussian"), (15, "flat")])
def test_spots_of_another_shape_than_told_make_no_call(tmp_path, width, profile):
    places = np.stack(np.meshgrid(*[np.linspace(3, 17, 5)] * 2), axis=-1).reshape(-1, 2)
    heat = Illumination.of_spots(
        places[:, None, ::-1] / 0.2, np.ones((25, 1)), width, profile, (100, 100)
    )
    thermograms = filmed(heat.values, COARSE, [TIME_S], np.random.default_rng(0))[:, 0]
    scan = {"positions_mm": places.tolist(), "width_mm": 3, "profile": "gaussian"}
    findings = inspected(tmp_path, thermograms, scan, COARSE)
    assert findings.defects.empty
    assert profile == "flat" or not findings.withheld
