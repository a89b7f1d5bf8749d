"""The shipped model on line scans far from the paper's specimen, from the numerical heat solver."""

import numpy as np
import pytest

from proxfold.base.errors import InputError
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.reconstruct import reconstruct
from proxfold.photothermal.simulation.simulator import HeatSolver
from proxfold.photothermal.simulation.specimen import coverage

STRIPES = np.array([[12, 13.5], [22, 24], [33, 35]])


def scanned(plate, stripes=STRIPES, contrast=6, shots=60, line_mm=0.9, width_mm=48, times_s=None):
    """Film a Gaussian line that steps over all but the outer 5 mm."""
    columns = round(width_mm / plate.pixel_mm)
    offsets = (np.arange(columns) + 0.5) * plate.pixel_mm - np.c_[
        np.linspace(5, width_mm - 5, shots)
    ]
    absorption = 1 + (contrast - 1) * coverage(stripes, columns, plate.pixel_mm).sum(axis=0)
    if times_s is None:
        times_s = np.linspace(0.02, 1, 30) * (plate.pulse_s + 1.5 * plate.crossing_s)
    heat = absorption * 0.5 ** (2 * offsets / line_mm) ** 2
    video = HeatSolver(plate, (columns,), times_s).film(heat)
    video += 0.002 * video.max() * np.random.default_rng(0).standard_normal(video.shape)
    return Measurement.of_video(video, plate, times_s)


def assert_calls(calls, stripes, tolerance_mm=0.35):
    np.testing.assert_allclose([each[:2] for each in calls.defects], stripes, atol=tolerance_mm)


@pytest.mark.parametrize(("contrast", "factor"), [(6, 1.25), (2, 1.25), (0.25, 2)])
def test_stripes_are_called_with_their_contrast(plate, contrast, factor):
    result = reconstruct(scanned(plate, contrast=contrast))
    assert_calls(result.calls, STRIPES)
    for defect in result.calls.defects:
        assert contrast / factor < defect.contrast < contrast * factor
        assert defect.contrast_low < contrast < defect.contrast_high
    between = np.interp([18, 28], result.positions_mm, result.absorption)
    np.testing.assert_allclose(between, 1, atol=0.05)


def test_the_intervals_of_the_contrast_hold_it_as_often_as_they_say(plate):
    random, held = np.random.default_rng(0), []
    for contrast in [*np.geomspace(1.6, 8, 16), *np.geomspace(0.15, 0.4, 4)]:
        lefts = STRIPES[:, 0] + random.uniform(-2, 2, 3)
        stripes = np.c_[lefts, lefts + random.uniform(1, 4, 3)]
        calls = reconstruct(
            scanned(plate, stripes, contrast, line_mm=random.uniform(0.7, 1.6))
        ).calls
        held += [each.contrast_low < contrast < each.contrast_high for each in calls.defects]
    assert len(held) >= 50
    assert np.mean(held) >= 0.95


def test_the_contrast_sets_what_is_a_defect(plate):
    faint = scanned(plate, contrast=2)
    calls = reconstruct(faint, contrast=5).calls
    assert (calls.defects, calls.doubtful_mm) == ((), ())
    with pytest.raises(InputError, match=r"1\.3 or more"):
        reconstruct(faint, contrast=1.1)


@pytest.mark.parametrize(("patch", "width_mm"), [([[10, 35]], 48), ([[20, 65]], 90)])
def test_a_wide_patch_is_one_defect(plate, patch, width_mm):
    measurement = scanned(plate, np.array(patch), width_mm=width_mm, shots=round(1.3 * width_mm))
    assert_calls(reconstruct(measurement).calls, patch)


def test_solid_stripes_stay_whole_in_the_peak_frame(plate):
    solids = np.array([[9, 12], [18, 22], [29, 34]])
    assert_calls(reconstruct(scanned(plate, solids, times_s=[0.165])).calls, solids)


@pytest.mark.parametrize("geometry", ["transmission", "reflection"])
def test_a_coarse_scan_gets_no_call_and_its_gaps_are_not_inspected(plate, geometry):
    coarse = scanned(plate.changed({"geometry": geometry}), contrast=1, shots=20, line_mm=0.5)
    calls = reconstruct(coarse).calls
    assert calls.defects == ()
    np.testing.assert_allclose(np.mean(calls.unlit_mm[1:-1], axis=1), np.arange(6, 43, 2), atol=0.2)


@pytest.mark.parametrize(
    ("changes", "scan"),
    [
        ({"thickness_mm": 0.6, "diffusivity_mm2_s": 4, "pixel_mm": 0.2, "pulse_s": 0.005}, {}),
        ({"pulse_s": 2}, {}),
        ({}, {"shots": 15, "line_mm": 3}),
        ({"diffusivity_mm2_s": 0.5, "anisotropy": 3, "pulse_s": 0.5}, {}),
    ],
    ids=["pixels_of_a_third", "long_pulse", "15_shots", "laminate"],
)
def test_ordinary_set_ups_get_their_calls(plate, changes, scan):
    assert_calls(reconstruct(scanned(plate.changed(changes), **scan)).calls, STRIPES, 0.5)
