import numpy as np
import pandas as pd
import pytest
from scipy import ndimage, stats

from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.physics.heat import mode_gains
from proxfold.photothermal.simulation.experiment import film_specimen
from proxfold.photothermal.simulation.scores import score_pattern, wasserstein
from proxfold.photothermal.simulation.specimen import Marker, Specimen, scan_light, stripe_pattern

SPECIMEN = Specimen()
TRUTH = stripe_pattern(SPECIMEN, 0.065)


def film(specimen, plate, times_s):
    return film_specimen(specimen, plate, np.random.default_rng(0), times_s)


def test_the_stripes_are_the_reference_plates(shared):
    edges = pd.read_csv(shared("reference/plate/stripes.csv")).to_numpy()
    np.testing.assert_allclose(SPECIMEN.pairs_mm.reshape(-1, 2), edges)


def test_each_shot_has_one_to_twelve_lines_over_its_pair():
    light = scan_light(SPECIMEN, 0.065, np.random.default_rng(0))
    assert set((light.sum(axis=1) * 0.065 / 0.8).round(6)) == set(range(1, 13))
    centres = (
        light.reshape(5, 30, -1).sum(axis=1) @ np.arange(1280) / light.reshape(5, -1).sum(axis=1)
    )
    np.testing.assert_allclose(centres * 0.065, SPECIMEN.pairs_mm.mean(axis=(1, 2)), atol=1)


def test_the_noise_is_40_db_down_and_is_found_again(plate):
    clean, noisy = (film(SPECIMEN.changed({"snr_db": db}), plate, [0.165, 0.5]) for db in (200, 40))
    noise = (noisy - clean).std()
    assert noise == pytest.approx(0.01 * np.sqrt(np.mean(clean[:, 0] ** 2)), rel=0.01)
    assert Measurement.of_thermograms(noisy[:, 0], plate, 0.165).noise == pytest.approx(
        noise, rel=0.03
    )
    assert Measurement.of_video(noisy, plate, [0.165, 0.5]).noise == pytest.approx(noise, rel=0.03)


def test_the_marker_darkens_its_line_alone(plate):
    clean = SPECIMEN.changed({"snr_db": 200})
    plain, marked = (
        film(s, plate, [0.165]).sum(axis=(0, 1))
        for s in (clean, clean.changed({"marker": Marker()}))
    )
    darkened = np.flatnonzero(marked < 0.95 * plain - 1e-6)
    np.testing.assert_allclose((darkened + 0.5) * 0.065, 41, atol=0.15)
    assert (marked / plain)[darkened].min() == pytest.approx(0.9)


def test_the_matched_filter_widens_the_band(plate):
    one = SPECIMEN.changed({"positions": 1, "shots_per_position": 1})
    gains = Measurement.of_video(film(one, plate, None), plate, one.times_s).gains
    # Against the same noise: in units of the gain that the maximum thermogram has in mode 0.
    even = mode_gains(plate, 1, one.times_s)[:, 0]
    assert np.count_nonzero(gains * np.linalg.norm(even) / even[16] > 1e-3) == 77


def test_scores_tell_sharp_from_blurred_and_count_false_calls():
    def score(pattern):
        result = score_pattern(pattern, SPECIMEN.pairs_mm, 0.065)
        return list(result.resolved), result.false_calls

    assert score(TRUTH) == ([True] * 5, 0)
    assert score(ndimage.gaussian_filter1d(TRUTH, 9)) == ([False, False, True, True, True], 0)
    assert score(TRUTH + 0.6 * np.isin(np.arange(1280), [50, 51, 300])) == ([True] * 5, 2)
    assert score(TRUTH * np.where(np.arange(1280) < 197, 0.4, 1)) == ([False] + [True] * 4, 0)
    assert score(0 * TRUTH) == ([False] * 5, 0)


def test_the_wasserstein_distance_of_a_shift_is_the_shift():
    assert wasserstein(3 * np.roll(TRUTH, 20), TRUTH) == pytest.approx(20 / 1279)
    assert wasserstein(np.random.default_rng(0).permutation(TRUTH), TRUTH) > 0.03


@pytest.mark.parametrize("mean", [0, -10], ids=["partly_negative", "empty"])
def test_the_wasserstein_distance_equals_scipys(mean):
    pattern, positions = np.random.default_rng(0).normal(mean, 1, 1280), np.linspace(0, 1, 1280)
    mass = None if mean else np.maximum(pattern, 0)
    expected = stats.wasserstein_distance(positions, positions, mass, TRUTH)
    assert wasserstein(pattern, TRUTH) == pytest.approx(expected)


@pytest.mark.parametrize("start_mm", [0, 2.03, 5.4], ids=["left_end", "inside", "right_end"])
def test_a_line_lights_the_share_of_each_pixel_that_it_covers(start_mm):
    one_line = {"lines": 1, "line_mm": 2.77, "positions": 1, "jitter_mm": 0}
    specimen = Specimen(columns=50, pair_starts_mm=[start_mm], gaps_mm=[0], **one_line)
    light = scan_light(specimen, 0.13, np.random.default_rng(0))
    points = (np.arange(50_000) + 0.5) * 0.13e-3
    lit = np.abs(points - (start_mm + 1)) < 2.77 / 2
    np.testing.assert_allclose(light[0], lit.reshape(50, -1).mean(axis=1), atol=1e-3)
