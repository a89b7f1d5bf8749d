"""The fit of the heat model in time, on video from the independent heat solver."""

import json

import numpy as np
import pytest
import yaml

from proxfold.base.errors import InputError
from proxfold.inspection.calibration import calibrate_plate
from proxfold.inspection.checks.agreement import check_course
from proxfold.inspection.checks.course import Course, detrended, fit_course, low_modes
from proxfold.inspection.filtering import MatchedFilter
from proxfold.inspection.inspection import inspect_plate
from proxfold.photothermal.physics.heat import mode_gains
from proxfold.photothermal.simulation.experiment import film_specimen
from proxfold.photothermal.simulation.specimen import Specimen
from proxfold.recordings.timing import ticks_of
from tests.inspection.plates import PLATE, SMALL, filmed, stored

FEW = Specimen(columns=160, pair_starts_mm=[8], gaps_mm=[2], positions=1, shots_per_position=4)
CLOCK = np.arange(50) / 60
FRONT = PLATE.changed({"geometry": "reflection"})


def course_of(plate, start_s=0.11, seed=0):
    video = film_specimen(FEW, plate, np.random.default_rng(seed), CLOCK - start_s)
    video = video + (293 + 0.01 * CLOCK[:, None])
    return Course(low_modes(video, PLATE), np.ones(video.shape[:2], bool), 60, 160 * 0.13)


@pytest.mark.parametrize("plate", [PLATE, FRONT])
@pytest.mark.parametrize("start_s", [-0.005, 0.31])
def test_the_start_of_the_pulse_and_the_drift_are_found(plate, start_s):
    agreement = check_course(course_of(plate, start_s), plate, None, 160)
    assert agreement.objection is None
    assert agreement.used.pulse_start_s == pytest.approx(start_s, abs=5e-4)
    assert agreement.drifts == pytest.approx(0.01, abs=2e-4)


@pytest.mark.parametrize(
    ("truth", "assumed", "words"),
    [
        (PLATE.changed({"thickness_mm": 3.75}), PLATE, "fits thickness_mm 3.7"),
        (FRONT.changed({"thickness_mm": 3.75}), FRONT, "fits thickness_mm 3.7"),
        (PLATE.changed({"thickness_mm": 2.25}), PLATE, "fits thickness_mm 2.2"),
        (FRONT, PLATE, "geometry is reflection"),
        (PLATE, FRONT, "geometry is transmission"),
        (FRONT.changed({"pulse_s": 0.15}), FRONT, "Check pulse_s"),
    ],
)
def test_a_wrong_set_up_is_named(truth, assumed, words):
    assert words in check_course(course_of(truth), assumed, None, 160).objection


def test_a_few_percent_of_model_error_and_heat_loss_pass():
    truth = PLATE.changed({"thickness_mm": 3.06, "diffusivity_mm2_s": 15.6, "biot": 0.02})
    assert check_course(course_of(truth), PLATE, None, 160).objection is None


def test_the_errors_of_a_fit_match_its_scatter():
    fits = [
        fit_course(
            course_of(PLATE, seed=seed).of_shots(np.s_[:1]), PLATE, None, ["diffusivity_mm2_s"]
        )
        for seed in range(12)
    ]
    scores = [
        [
            (fit.plate.diffusivity_mm2_s - 16) / fit.errors["diffusivity_mm2_s"],
            (fit.pulse_start_s - 0.11) / fit.errors["pulse_start_s"],
        ]
        for fit in fits
    ]
    np.testing.assert_allclose(np.sqrt(np.mean(np.square(scores), axis=0)), 1, atol=0.5)


def test_detrending_is_a_least_squares_line_through_the_kept_frames():
    rng = np.random.default_rng(0)
    values, kept = rng.normal(size=(3, 20, 4)), rng.random((3, 20)) < 0.7
    for result, shot, frames in zip(detrended(values, kept), values, kept, strict=True):
        times = np.flatnonzero(frames)
        line = np.polynomial.polynomial.polyval(times, np.polyfit(times, shot[times], 1)[::-1]).T
        np.testing.assert_allclose(result[times], shot[times] - line, atol=1e-12)
        assert not result[~frames].any()


def test_the_filter_gives_least_squares_amplitudes_in_white_noise():
    from scipy import fft

    rng, times = np.random.default_rng(0), CLOCK - 0.11
    matched, responses = MatchedFilter(PLATE, 160, times), mode_gains(PLATE, 160, times)
    noise = rng.normal(size=(50, 400, 160)).astype(np.float32)
    kept = np.ones(50, bool)
    np.testing.assert_allclose(matched(noise, kept).std(axis=0), 1, atol=0.15)
    kept[[3, 15]] = False
    ratios = []
    for mode in (0, 3, 9):
        design = np.column_stack([responses[:, mode], np.ones(50), times])[kept]
        data = fft.dct(noise[kept, 0], norm="ortho")[:, mode]
        amplitude = np.linalg.lstsq(design, data, rcond=None)[0][0]
        ratios.append(matched(noise, kept)[0, mode] / (amplitude * matched.gains[mode]))
    assert ratios == pytest.approx([ratios[0]] * 3, rel=1e-3)
    kept[7:30] = False
    assert matched(noise, kept) is None


@pytest.mark.parametrize("changes", [{"diffusivity_mm2_s": None}, {"diffusivity_mm2_s": 97}])
def test_calibrate_finds_the_diffusivity_from_any_start(changes, proxfold, tmp_path):
    np.save(tmp_path / "shot.npy", filmed()[3])
    (tmp_path / "setup.yaml").write_text(yaml.safe_dump(SMALL.setup() | changes))
    command = ("calibrate", tmp_path / "shot.npy", "--setup", tmp_path / "setup.yaml")
    fit = json.loads(proxfold(*command, "--json").stdout)
    assert abs(fit["diffusivity_mm2_s"] - 16) < 2 * fit["diffusivity_ci95_mm2_s"] < 0.3
    assert abs(fit["pulse_start_s"] - SMALL.pulse_start_s) < 2 * fit["pulse_start_ci95_s"] < 0.002
    lines = yaml.safe_load(proxfold(*command).stdout)
    assert lines == pytest.approx({key: fit[key] for key in lines}, rel=1e-3)


def test_calibrate_refuses_a_shot_that_the_model_cannot_follow(proxfold, tmp_path):
    (video,), _ = stored(tmp_path, filmed()[3:4], geometry="reflection")
    result = proxfold("calibrate", video, "--setup", tmp_path / "setup.yaml")
    assert result.returncode == 1
    assert "geometry is transmission" in result.stderr


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"pulse_start_s": -50}, "a pulse 0.103"),
        ({"frame_rate_hz": 0.01}, "frame_rate_hz"),
        ({"thickness_mm": 300}, "does not explain"),
    ],
)
def test_a_set_up_that_is_far_off_is_named_beside_what_it_mimics(changes, words, tmp_path):
    inspection = inspect_plate(*stored(tmp_path, filmed()[::8, :, :1], **changes))
    assert words in inspection.findings.reason


def test_a_saturation_of_zero_is_not_taken_for_none(tmp_path):
    with pytest.raises(InputError, match="saturated"):
        inspect_plate(*stored(tmp_path, filmed()[:2], saturation=0))


@pytest.mark.parametrize("lost", [[16], [30], [20, 21, 40]])
def test_calibrate_finds_lost_frames_without_time_stamps(lost, tmp_path):
    fit = calibrate_plate(*stored(tmp_path, np.delete(filmed()[3:4], lost, axis=1)))
    assert abs(fit.diffusivity_mm2_s - 16) < 2 * fit.diffusivity_ci95_mm2_s < 0.3
    assert fit.lost_frames[0] == f"video.npy, shot 0, after frame {lost[0] - 1}"


def test_time_stamps_show_lost_frames_and_one_late_stamp_does_not():
    ticks = np.delete(np.arange(40), [7, 20, 21])
    stamps_s = np.round(100 + ticks / 143, 3)
    stamps_s[30] += 0.005
    np.testing.assert_array_equal(ticks_of(stamps_s, 37), ticks)
    np.testing.assert_array_equal(ticks_of(np.zeros(5), 5), np.arange(5))


def test_a_refusal_to_calibrate_quotes_only_what_the_set_up_says(tmp_path):
    with pytest.raises(InputError, match=r"thickness_mm 3\S* \(set-up: 4.5\)") as refusal:
        calibrate_plate(*stored(tmp_path, filmed()[3:4], thickness_mm=4.5))
    assert "diffusivity" not in str(refusal.value).split("cannot be calibrated")[1]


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
