"""The shipped model, on plates from the numerical heat solver."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import fft

from proxfold.base.errors import InputError
from proxfold.paper.covnet.simulator import PlateSimulator
from proxfold.paper.covnet.trials import Trial
from proxfold.photothermal.covnet.model import CUTS
from proxfold.photothermal.covnet.scope import Regime
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.reconstruct import reconstruct
from proxfold.photothermal.simulation.experiment import film_specimen
from proxfold.photothermal.simulation.simulator import HeatSolver
from proxfold.photothermal.simulation.specimen import Specimen, coverage, scan_light
from proxfold.photothermal.windows import windows

SPECIMEN = Specimen(
    columns=280, pair_starts_mm=[8, 21], gaps_mm=[0.75, 2], frames=25, frame_rate_hz=25
)


def filmed(specimen, plate):
    video = film_specimen(specimen, plate, np.random.default_rng(0))
    return Measurement.of_video(video, plate, specimen.times_s)


def edges(result):
    return np.array([defect[:2] for defect in result.calls.defects])


@pytest.fixture(scope="module")
def measurement(plate):
    return filmed(SPECIMEN, plate)


@pytest.mark.parametrize(
    ("thickness_mm", "diffusivity_mm2_s", "pulse_s", "geometry"),
    [(1.5, 4, 0.1, "transmission"), (5, 65, 0.02, "transmission"), (5, 65, 0.15, "reflection")],
)
def test_it_finds_the_stripes_on_other_metals(thickness_mm, diffusivity_mm2_s, pulse_s, geometry):
    scale = thickness_mm / 3
    plate = Plate(
        pixel_mm=0.13 * scale,
        thickness_mm=thickness_mm,
        diffusivity_mm2_s=diffusivity_mm2_s,
        pulse_s=pulse_s,
        geometry=geometry,
    )
    lengths = {key: np.multiply(value, scale).tolist() for key, value in SPECIMEN if "_mm" in key}
    specimen = SPECIMEN.changed(lengths | {"frame_rate_hz": 15 / plate.crossing_s})
    result = reconstruct(filmed(specimen, plate))
    np.testing.assert_allclose(edges(result), specimen.pairs_mm.reshape(-1, 2), atol=0.25 * scale)
    assert result.residual < 1.2


def test_the_unit_and_the_order_of_the_shots_change_no_call(measurement):
    modes = np.random.default_rng(0).permutation(1000 * measurement.modes)
    other = Measurement(measurement.plate, measurement.times_s, modes, measurement.gains)
    result = reconstruct(measurement, bands=[other])
    np.testing.assert_allclose(edges(result.bands[0]), edges(result), atol=2e-3)
    assert result.bands[0].calls.not_inspected_mm == result.calls.not_inspected_mm


def test_a_mirrored_plate_gives_mirrored_calls(measurement):
    modes = fft.dct(fft.idct(measurement.modes, norm="ortho")[:, ::-1], norm="ortho")
    mirrored = Measurement(measurement.plate, measurement.times_s, modes, measurement.gains)
    expected = 280 * measurement.plate.pixel_mm - edges(reconstruct(measurement))[::-1, ::-1]
    np.testing.assert_allclose(edges(reconstruct(mirrored)), expected, atol=2e-3)


def test_a_sound_plate_gets_no_call_and_its_dark_ends_are_not_inspected(plate):
    calls = reconstruct(filmed(SPECIMEN.changed({"absorption": [0.15, 0.15]}), plate)).calls
    assert calls.defects == ()
    light = scan_light(SPECIMEN, plate.pixel_mm, np.random.default_rng(0)).sum(axis=0)
    first, last = np.flatnonzero(light)[[0, -1]] * plate.pixel_mm
    np.testing.assert_allclose(calls.not_inspected_mm, [[0, first], [last, 36.4]], atol=0.7)


def test_the_map_shows_a_slanted_stripe_and_one_that_ends(plate):
    rng, rows = np.random.default_rng(0), np.arange(256)
    lefts = 8 + 3 * rows / 256
    slanted = coverage(np.stack([lefts, lefts + 1.5], axis=1), 280, plate.pixel_mm)
    ending = np.outer(rows < 128, coverage(np.array([22, 23.5]), 280, plate.pixel_mm))
    heat = scan_light(SPECIMEN, plate.pixel_mm, rng)[:, None] * (0.15 + 0.8 * (slanted + ending))
    frames = HeatSolver(plate, (256, 280), [0.165]).film(heat)[:, 0]
    bands = frames.reshape(-1, 4, 64, 280).mean(axis=2).swapaxes(0, 1)
    bands += 0.005 * bands.std() * rng.standard_normal(bands.shape)
    dark = 0.005 * bands.std() * rng.standard_normal(bands[0].shape)
    whole, *parts = (
        Measurement.of_thermograms(b, plate, 0.165) for b in (bands.mean(0), *bands, dark)
    )
    result = reconstruct(whole, bands=parts)
    centres = [edges(band).mean(axis=1) for band in result.bands[:4]]
    assert [len(each) for each in centres] == [2, 2, 1, 1]
    expected = lefts.reshape(4, -1).mean(axis=1) + 0.75
    np.testing.assert_allclose([each[0] for each in centres], expected, atol=0.25)
    assert np.isnan(result.map[4]).all()
    assert "signal-to-noise" in result.bands[4].no_calls


def test_it_calls_the_reference_plates_wider_pairs(shared):
    folder = shared("reference/plate")
    setup = yaml.safe_load((folder / "setup.yaml").read_text())
    plate = Plate(**{key: value for key, value in setup.items() if key in Plate.model_fields})
    result = reconstruct(
        Measurement.of_thermograms(np.load(folder / "thermograms.npy"), plate, setup["time_s"])
    )
    stripes = pd.read_csv(folder / "stripes.csv").to_numpy()
    assert len(result.calls.defects) in (9, 10)
    np.testing.assert_allclose(edges(result)[-8:], stripes[2:], atol=0.3)


def test_outside_the_trained_range_there_are_no_calls_but_a_command(plate):
    few = SPECIMEN.changed(
        {"shots_per_position": 3, "columns": 120, "pair_starts_mm": [5], "gaps_mm": [2]}
    )
    result = reconstruct(filmed(few, plate))
    assert (result.calls, result.method) == (None, "nonneg_fista")
    for words in ("width is 5.2", "shots is 9, below 12", "train --setup FILE --columns 120"):
        assert words in result.no_calls


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"shots": 3}, "shots is 3, below 8"),
        ({"snr_db": 14.9}, "below 15"),
        ({"columns": 60}, "width is 2.6 thicknesses, below 3"),
    ],
)
def test_no_command_is_offered_that_train_would_refuse(measurement, change, words):
    remedy = Regime.of(measurement)._replace(**change).remedy()
    assert words in remedy
    assert "proxfold train" not in remedy


def test_bands_must_match_the_whole(measurement, plate):
    with pytest.raises(InputError, match="each band"):
        reconstruct(measurement, bands=[filmed(SPECIMEN.changed({"positions": 2}), plate)])


@pytest.mark.parametrize("frames", ["peak", "all"])
def test_the_studys_short_cut_equals_filming_and_filtering_the_video(plate, frames):
    specimen = SPECIMEN.changed({"pair_starts_mm": [15], "gaps_mm": [1], "jitter_mm": 0})
    noisy, clean = (
        PlateSimulator(Trial(case="", plate=plate, specimen=each, frames=frames, plates=1))
        for each in (specimen, specimen.changed({"snr_db": 300}))
    )
    found, truth = clean.sample("pairs", np.random.default_rng(0))
    moved = specimen.changed({"pair_starts_mm": [truth.stripes_mm[0, 0]]})

    def film(snr_db):
        rng = np.random.default_rng(0)
        rng.uniform()  # The simulator's draw of the pair's place.
        video = film_specimen(moved.changed({"snr_db": snr_db}), plate, rng, found.times_s)
        return Measurement.of_video(video, plate, found.times_s)

    expected = film(300).modes
    np.testing.assert_allclose(found.modes, expected, atol=1e-5 * expected.max())
    noise = noisy.sample("pairs", np.random.default_rng(0))[0].noise
    assert noise == pytest.approx(film(40).noise, rel=0.06)


def test_windows_call_a_wide_plate_as_its_parts_are_called(plate):
    starts = np.arange(8, 340, 13.1)
    wide = {"columns": 3200, "pair_starts_mm": starts.tolist(), "gaps_mm": [2] * len(starts)}
    specimen = SPECIMEN.changed(wide | {"shots_per_position": 6, "frames": 12})
    result = reconstruct(filmed(specimen, plate))
    np.testing.assert_allclose(edges(result), specimen.pairs_mm.reshape(-1, 2), atol=0.3)
    np.testing.assert_allclose(result.calls.unlit_mm[-1], [starts[-1] + 9.4, 416], atol=1)


def test_a_window_holds_the_plates_data_wherever_it_is_trusted(plate):
    specimen = SPECIMEN.changed({"columns": 1200, "pair_starts_mm": [60, 92], "frames": 12})
    whole = filmed(specimen, plate)
    covered, thermograms = np.zeros(1200), fft.idct(whole.modes, norm="ortho")
    for window, part, trust in windows(whole, CUTS):
        errors = fft.idct(window.modes, norm="ortho") - thermograms[:, part]
        assert np.abs(errors[:, trust > 0]).max() < 0.01 * thermograms.max()
        covered[part] += trust
    assert covered.min() > 0.95


def test_more_shots_than_training_saw_are_called_as_well(plate):
    many = SPECIMEN.changed({"shots_per_position": 1500, "gaps_mm": [1, 2]})
    thermograms = film_specimen(many, plate, np.random.default_rng(0), [0.165])[:, 0]
    result = reconstruct(Measurement.of_thermograms(thermograms, plate, 0.165))
    np.testing.assert_allclose(edges(result), many.pairs_mm.reshape(-1, 2), atol=0.25)


def test_pooled_shots_keep_the_noise_and_the_shape_of_the_mean(measurement):
    pooled = measurement.pooled(16)
    assert len(pooled.modes) == 15
    assert pooled.noise == pytest.approx(measurement.noise, rel=0.05)
    np.testing.assert_allclose(pooled.modes.mean(0), 2 * measurement.modes.mean(0), atol=1e-6)


def test_the_released_model_of_version_1_still_calls_but_gives_no_contrast(measurement):
    released = Path(__file__).with_name("samples") / "covnet_v1_plates.npz"
    result = reconstruct(measurement, model=released)
    np.testing.assert_allclose(edges(result), SPECIMEN.pairs_mm.reshape(-1, 2), atol=0.25)
    assert all(np.isnan(each.contrast) and each.absorbs == "more" for each in result.calls.defects)
