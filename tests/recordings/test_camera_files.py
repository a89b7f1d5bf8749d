"""Real files against the readings that are published with them."""

import json

import pytest

from proxfold.recordings.layout import Layout
from proxfold.recordings.shots import Shots

THERMONDT = (
    (1000, 100, 100),
    "K",
    (293.150, 317.128, 294.443),
    {(10, 85, 90): 299.138, (10, 90, 85): 299.998, (999, 93, 80): 294.074},
)


def probes(first, swapped, last, value):
    return {(0, 10, 40): first, (0, 40, 10): swapped, last: value}


READINGS = {
    "varioCAM_AA011400.irb": (
        (1, 480, 640),
        "K",
        (296.585, 311.318, 297.927),
        {(0, 10, 50): 297.951, (0, 50, 10): 298.002, (0, 473, 620): 298.125},
    ),
    "varioCAM_HD_image.irb": (
        (1, 768, 1024),
        "K",
        (230.22, 289.2, 236.648),
        probes(230.72, 230.6, (0, 761, 1004), 236.51),
    ),
    "irbis_0008_amplitude.txt": (
        (1, 164, 1280),
        "mK",
        (0.01, 229.034, 27.086),
        probes(2.692, 2.106, (0, 157, 1260), 2.281),
    ),
    "irbis_0008_phase.txt": (
        (1, 164, 1280),
        "°",
        (-179.96, 179.99, 18.547),
        probes(-171.211, 145.295, (0, 157, 1260), 145.71),
    ),
    "SampleSEQ.seq": (
        (2, 480, 640),
        "°C",
        (18.601, 38.271, 22.383),
        probes(22.328, 22.223, (1, 473, 620), 23.187),
    ),
    "duo_pro_r.fff": (
        (1, 512, 640),
        "°C",
        (9.556, 12.581, 11.487),
        probes(10.976, 10.663, (0, 505, 620), 10.242),
    ),
    "PyradiSampleLWIR.ptw": (
        (100, 68, 75),
        "counts",
        (5660, 5894, 5791.972),
        probes(5794, 5791, (99, 61, 55), 5790),
    ),
    "LWIR-BBref-150C-150us.ptw": (
        (2, 240, 320),
        "counts",
        (4986, 10873, 5582.801),
        probes(5256, 5233, (1, 233, 300), 5256),
    ),
    "duo_pro_r_radiometric.tiff": (
        (1, 512, 640),
        "counts",
        (6743, 7077, 6983.252),
        probes(6844, 6839, (0, 505, 620), 6951),
    ),
    "flir_tools.csv": (
        (1, 120, 160),
        None,
        (4.043, 37.442, 18.475),
        probes(5.93, 6.292, (0, 113, 140), 16.314),
    ),
    "optris_pi450_163.csv": (
        (1, 288, 382),
        None,
        (14.6, 29.1, 17.749),
        probes(18.4, 21.1, (0, 281, 362), 26.4),
    ),
    "frame_v4_15C.mat": (
        (1, 512, 640),
        None,
        (479.8685, 541.3382, 523.7264),
        probes(533.0177, 532.7344, (0, 505, 620), 532.9329),
    ),
    "table_v5_SRun4c50s.mat": (
        (1, 2574, 6),
        None,
        (-79.3551, 2573, 230.2589),
        {(0, 1, 4): 3.3986, (0, 4, 1): 23.7686, (0, 2000, 2): 32.3885},
    ),
    # Read by flirpy from the JPEG's segments, which proxfold gives to flyr.
    "flir_radiometric.jpg": (
        (1, 480, 640),
        "°C",
        (22.7353, 35.25, 28.2584),
        probes(22.8976, 23.4809, (0, 473, 620), 28.9201),
    ),
    "pythermondt_source1_v73.mat": THERMONDT,
    "pythermondt_expected1.hdf5": THERMONDT,
}


def inspected(proxfold, path):
    result = proxfold("inspect", path, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("name", READINGS)
def test_reading(name, shared, proxfold):
    shape, unit, statistics, pixels = READINGS[name]
    path = shared(f"cameras/{name}")
    summary = inspected(proxfold, path)
    assert (summary["frames"], summary["height"], summary["width"]) == shape
    assert summary["unit"] == unit
    assert (summary["min"], summary["max"], summary["mean"]) == pytest.approx(statistics, abs=1e-3)
    (shot,) = Shots([path], Layout(axes=summary["axes"]))
    for (frame, row, column), value in pixels.items():
        assert shot.read(frame, frame + 1)[0, row, column] == pytest.approx(value, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "header", "stamps"),
    [
        ("SampleSEQ.seq", 30, 1 / 3.967),
        ("PyradiSampleLWIR.ptw", 100, 99 / 2.97),
        ("LWIR-BBref-150C-150us.ptw", 50, 1 / 0.06),
    ],
)
def test_two_frame_rates_are_both_shown_and_neither_is_taken(
    name, header, stamps, shared, proxfold
):
    summary = inspected(proxfold, shared(f"cameras/{name}"))
    assert summary["frame_rate_hz"] is None
    assert summary["header_rate_hz"] == pytest.approx(header)
    assert summary["stamped_rate_hz"] == pytest.approx(stamps)
    assert any("Set frame_rate_hz" in problem for problem in summary["problems"])


def test_a_table_is_not_taken_for_frames(shared, proxfold):
    summary = inspected(proxfold, shared("cameras/table_v5_SRun4c50s.mat"))
    assert any("looks like a table" in problem for problem in summary["problems"])


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("cameras/flir_sample.csq", [8, 768, 1024]),
        ("cameras/cell_array_of_frames.mat", [105, 120, 60]),
        ("cases/workspace_with_string.mat", [12, 20, 24]),
        ("cases/pythermondt_after_lut.hdf5", [20, 24, 12]),
        ("cases/two_series.tif", [12, 20, 24]),
    ],
)
def test_all_frames_are_found(name, shape, shared, proxfold):
    assert inspected(proxfold, shared(name))["shape"] == shape
