import numpy as np
import pytest
from scipy import fft

from proxfold.photothermal.known_light.calls import NoCallsError, call_defects
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.line import fit_line
from proxfold.photothermal.known_light.normal_equations import Linearised, NormalEquations
from proxfold.photothermal.known_light.windows import windows_of
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.simulation.simulator import HeatSolver
from tests.light.plates import ARRAY, COLUMNS, PLATE, STRIPES, TIME_S, scanned, single_line

TIMES_S = (np.arange(12) + 0.5) / 15


def fitted(scan=ARRAY, told=None, plate=PLATE, columns=COLUMNS, times_s=(TIME_S,), **options):
    video, truth = scanned(scan, plate=plate, columns=columns, times_s=times_s, **options)
    light = (told or scan).illumination(columns, plate.pixel_mm)
    return fit_line(Measurement.of_video(video, plate, times_s), light), truth


def spans(fit, pixel_mm=0.1):
    defects = call_defects(fit, 1.5, pixel_mm).defects
    return np.reshape([(d.left_mm, d.right_mm, d.contrast) for d in defects], (-1, 3))


def assert_calls(found, stripes=STRIPES, within_mm=0.1):
    assert len(found) == len(stripes)
    assert found[:, :2] == pytest.approx(np.array(stripes)[:, :2], abs=within_mm)
    assert found[:, 2] == pytest.approx(np.array(stripes)[:, 2], rel=0.1)


def test_the_eliminated_step_is_that_of_dense_least_squares():
    rng = np.random.default_rng(0)
    columns, modes, spreads, shared = 12, 5, np.array([0.5, 2]), rng.normal(size=3)
    blur, strips = rng.normal(size=(modes, columns)), []
    for span in (slice(0, 7), slice(4, 12)):
        sizes = (2, span.stop - span.start), (2, 2, modes), (2, 4, modes), (2, 2)
        light, own, terms, values = (rng.normal(size=size) for size in sizes)
        strips.append(Linearised(span, light, blur[:, span], own, terms, values))
    couplings, diagonal = rng.random(columns - 1), rng.random(columns)
    equations = NormalEquations(strips, columns, spreads)
    steps = equations.step(shared, couplings, diagonal, np.zeros(columns))

    jacobian, residual = np.zeros((4, modes, columns + 3 + 8)), np.zeros((4, modes))
    for number, (strip, shot) in enumerate((strip, shot) for strip in strips for shot in (0, 1)):
        jacobian[number, :, strip.columns] = strip.blur * strip.light[shot]
        jacobian[number, :, 12:15] = strip.shared[shot, :3].T
        jacobian[number, :, 15 + 2 * number : 17 + 2 * number] = strip.own[shot].T
        residual[number] = strip.shared[shot, 3]
    roots = np.r_[np.sqrt(diagonal), np.ones(3), np.tile(1 / spreads, 4)]
    values = np.r_[np.zeros(columns), shared, np.ravel([strip.values for strip in strips])]
    jumps = np.sqrt(couplings)[:, None] * np.diff(np.eye(columns, 23), axis=0)
    matrix = np.vstack([jacobian.reshape(-1, 23), np.diag(roots), jumps])
    dense = np.linalg.lstsq(matrix, np.r_[residual.ravel(), -roots * values, np.zeros(11)])[0]
    assert np.r_[*steps, np.ravel(equations.own_steps(*steps))] == pytest.approx(dense, abs=1e-7)


@pytest.mark.parametrize("filmed", [slice(0, 1500), slice(130, 1300)])
def test_each_window_predicts_the_numerical_solver_with_the_heat_from_beside_it(filmed):
    heat = fft.idct(np.random.default_rng(0).normal(size=(3, 300)), n=1500)
    video = HeatSolver(PLATE, (1500,), TIMES_S).film(heat)[..., filmed]
    video += np.random.default_rng(1).normal(0, 1e-4 * video.std(), video.shape)
    windows = list(
        windows_of(Measurement.of_video(video, PLATE, TIMES_S), filmed.start, 1500, None)
    )
    assert len(windows) > 2
    assert np.r_[*(window.core for window in windows)].tolist() == list(range(1500))[filmed]
    for window in windows:
        model = heat[:, window.source] @ window.modes.T * window.gains
        model *= np.vdot(model, window.data) / np.vdot(model, model)
        assert np.linalg.norm(model - window.data) < 3e-3 * np.linalg.norm(window.data)


@pytest.mark.parametrize("geometry", ["transmission", "reflection"])
@pytest.mark.parametrize("times_s", [(TIME_S,), TIMES_S], ids=["peak", "all"])
def test_close_dark_and_faint_stripes_get_their_edges_and_absorptions(geometry, times_s):
    fit, truth = fitted(plate=PLATE.changed({"geometry": geometry}), times_s=times_s)
    assert_calls(spans(fit))
    absorption = call_defects(fit, 1.5, 0.1).absorption
    low, high = absorption.interval
    assert ((low <= truth) & (truth <= high))[absorption.lit].mean() > 0.95
    assert np.median((high - low)[absorption.lit]) < 0.4


def test_the_lights_offset_blur_and_each_shots_shift_and_power_are_found():
    rng = np.random.default_rng(0)
    shifts, powers = rng.normal(0.4, 0.05, 72), rng.normal(1, 0.05, (72, 1))
    true = ARRAY._replace(positions_mm=ARRAY.positions_mm + shifts, lit=ARRAY.lit * powers)
    errors = {"offset_mm": 0, "jitter_mm": 0, "shot_power": 0, "softness_mm": 0.06}
    fit, _ = fitted(true, ARRAY, times_s=TIMES_S, **errors)
    assert np.sqrt(np.mean((fit.shifts_mm[:, 1] - shifts) ** 2)) < 0.02
    assert fit.powers / fit.powers.mean() == pytest.approx(powers[:, 0] / powers.mean(), abs=0.02)
    # The standard deviation of a logistic edge.
    assert fit.blur_mm == pytest.approx(0.06 * np.pi / np.sqrt(3), rel=0.25)


@pytest.mark.parametrize(
    "order",
    [np.roll(np.arange(72), 1), np.arange(72)[::-1], np.r_[:3, 4, 3, 5:72]],
    ids=["late by one", "reversed", "two swapped"],
)
def test_light_in_the_wrong_order_gets_no_calls(order):
    fit, _ = fitted(
        told=ARRAY._replace(positions_mm=ARRAY.positions_mm[order], lit=ARRAY.lit[order])
    )
    with pytest.raises(NoCallsError, match="order of the shots"):
        spans(fit)


@pytest.mark.parametrize(("step_mm", "width_mm"), [(0.6, 0.8), (1.5, 0.4), (3, 0.8)])
def test_a_sound_plate_has_no_call_and_the_gaps_of_its_scan_are_unlit(step_mm, width_mm):
    scan = single_line(step_mm, width_mm)
    fit, _ = fitted(scan, scan._replace(width_mm=1.2 * width_mm), stripes=[], offset_mm=0)
    calls = call_defects(fit, 1.5, 0.1)
    assert not calls.defects
    between = calls.absorption.lit[0, (10 * (scan.positions_mm[:-1] + step_mm / 2)).astype(int)]
    assert between.all() if step_mm < width_mm else not between.any()


def test_sound_metal_is_what_surrounds_a_wide_patch_and_two_halves_get_no_answer():
    scan = single_line(0.6, 0.8)
    assert_calls(spans(fitted(scan, stripes=[(10, 30, 4)])[0]), [(10, 30, 4)], 0.15)
    with pytest.raises(NoCallsError, match="which is sound metal"):
        spans(fitted(scan, stripes=[(0, 20, 4)])[0])


def test_windows_agree_on_the_level_and_call_a_stripe_on_their_border():
    plate, rng = PLATE.changed({"pixel_mm": 0.2}), np.random.default_rng(0)
    scan = ARRAY._replace(
        positions_mm=np.tile([0, 0.4, 0.8], 12),
        offsets_mm=1.2 * np.arange(3, 163),
        lit=rng.random((36, 160)) < 0.4,
    )
    stripes = [(20, 22, 3), (59, 61, 3), (99, 101, 3), (150, 152, 0.3)]
    assert_calls(
        spans(fitted(scan, plate=plate, columns=1000, stripes=stripes)[0], 0.2), stripes, 0.2
    )


def test_one_flash_shows_a_wide_stripe():
    flash = ARRAY._replace(
        positions_mm=np.array([20]), offsets_mm=np.zeros(1), lit=np.ones((1, 1)), width_mm=60
    )
    found = spans(fitted(flash, stripes=[(15, 20, 4)], times_s=TIMES_S, ripple=0)[0])
    assert_calls(found, [(15, 20, 4)], 0.3)


def test_a_dark_stripe_under_an_even_scan_is_not_taken_for_the_lights_own_pattern():
    stripes, exact = [(14, 16, 0.5)], {"shot_power": 0, "jitter_mm": 0, "ripple": 0, "width": 0}
    assert_calls(spans(fitted(single_line(0.4, 0.8), stripes=stripes, **exact)[0]), stripes)


def test_very_fine_pixels_give_the_same_calls():
    assert_calls(spans(fitted(plate=PLATE.changed({"pixel_mm": 0.025}), columns=1600)[0], 0.025))


def test_no_unit_of_light_or_temperature_matters():
    video, light = scanned()[0].astype(float), ARRAY.illumination(COLUMNS, 0.1)
    plain, scaled = (
        fit_line(Measurement.of_video(a * video, PLATE, [TIME_S]), Illumination(b * light.values))
        for a, b in ((1, 1), (2.0**-30, 2.0**14))
    )
    assert spans(scaled) == pytest.approx(spans(plain), abs=1e-3)
