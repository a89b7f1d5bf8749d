import numpy as np
import pytest
from scipy import stats

from proxfold.photothermal.calls import CONTRAST_CAUTION, Beliefs, Strength, call_defects
from proxfold.photothermal.covnet.patches import with_whole_patches

STEP_MM = 0.01
POINTS = (np.arange(2000) + 0.5) * STEP_MM
LIT = np.ones_like(POINTS)


def stripe(left, right, blur):
    """The probability of a stripe whose edges have independent normal errors."""
    return stats.norm.cdf(POINTS, left, blur) * stats.norm.sf(POINTS, right, blur)


def call_bright(more, light, *args, **options):
    return call_defects(Beliefs(more, 0 * more, light), *args, **options)


def strength(contrast, scale):
    return Strength(np.log(np.log(contrast)) * LIT, scale * LIT)


@pytest.mark.parametrize("seed", range(5))
def test_edges_and_intervals_are_the_quantiles_of_the_edges(seed):
    rng = np.random.default_rng(seed)
    left, width, blur = rng.uniform(2, 10), rng.uniform(2, 5), rng.uniform(0.02, 0.2)
    calls = call_bright(stripe(left, left + width, blur), LIT, STEP_MM, 0)
    (defect,), reach = calls.defects, stats.norm.ppf(0.975) * blur * np.array([-1, 1])
    np.testing.assert_allclose(defect[:4], [left, left + width, width, 1], atol=1e-3)
    limits = [*(left + reach), *(left + width + reach), *(width + 2 * reach)]
    np.testing.assert_allclose(defect[4:10], limits, atol=2 * STEP_MM)
    assert calls.not_inspected_mm == ()


@pytest.mark.parametrize("gap_probability", [0.42, 0.6, 0.9, 1])
def test_doubt_about_a_gap_does_not_move_its_edges(gap_probability):
    pattern = stripe(5, 8, 0.05) - gap_probability * stripe(6, 6.6, 0.05)
    defects = call_bright(pattern, LIT, STEP_MM, 0, level=0.6).defects
    np.testing.assert_allclose([each[:2] for each in defects], [[5, 6], [6.6, 8]], atol=2e-3)


def test_a_doubtful_stripe_is_neither_called_nor_sound():
    calls = call_bright(0.6 * stripe(5, 7, 0.001), LIT, STEP_MM, 0)
    assert calls.defects == ()
    np.testing.assert_allclose(calls.not_inspected_mm, [[5, 7]])


def test_a_stripe_that_borders_on_the_dark_may_go_on_in_it():
    calls = call_bright(stripe(5, 7, 0.02), 1.0 * (POINTS < 7), STEP_MM, 0)
    np.testing.assert_allclose(calls.not_inspected_mm, [[7, 20]])
    assert calls.defects[0].right_high_mm == pytest.approx(20)
    assert calls.defects[0].left_low_mm > 4.9


def test_stripes_at_the_plates_edges_end_there():
    defects = call_bright(1 - stripe(1, 18, 0.05), LIT, STEP_MM, 0.1).defects
    np.testing.assert_allclose([defect[:2] for defect in defects], [[0, 1], [18, 20]], atol=1e-3)
    assert (defects[0].left_low_mm, defects[1].right_high_mm) == (0, 20)


def test_calls_say_which_way_and_how_much_a_stripe_differs():
    beliefs = Beliefs(
        stripe(9, 11, 0.05), stripe(5, 7, 0.05), LIT, strength(3, 0.05 / CONTRAST_CAUTION)
    )
    dark, bright = call_defects(beliefs, STEP_MM, 0).defects
    limits = np.exp(np.exp(stats.logistic.ppf([0.5, 0.025, 0.975], np.log(np.log(3)), 0.05)))
    assert (dark.absorbs, bright.absorbs) == ("less", "more")
    np.testing.assert_allclose(bright[10:], limits)
    np.testing.assert_allclose(dark[10:], 1 / limits[[0, 2, 1]])


@pytest.mark.parametrize(("contrast", "defects", "doubts"), [(1.5, 1, 0), (2.05, 0, 1), (3, 0, 0)])
def test_a_stripe_is_a_defect_only_from_the_given_contrast(contrast, defects, doubts):
    beliefs = Beliefs(stripe(9, 11, 0.05), 0 * LIT, LIT, strength(2, 0.1))
    calls = call_defects(beliefs, STEP_MM, 0, contrast=contrast)
    assert (len(calls.defects), len(calls.doubtful_mm), calls.unlit_mm) == (defects, doubts, ())


def test_a_shoulder_of_doubt_beside_a_call_is_not_sound():
    calls = call_bright(0.6 * stripe(5, 7, 0.02) + 0.4 * stripe(5, 12, 0.02), LIT, STEP_MM, 0)
    np.testing.assert_allclose(calls.doubtful_mm, [[7, 12]], atol=0.1)


def test_where_a_call_ends_in_a_slow_dip_the_rest_is_in_doubt():
    dip = 0.45 * stats.norm.pdf(POINTS, 10, 1.5) / stats.norm.pdf(0, 0, 1.5)
    calls = call_bright(stripe(2, 18, 0.02) - dip, LIT, STEP_MM, 0, level=0.6)
    left, right = calls.defects
    np.testing.assert_allclose(calls.doubtful_mm, [[left.right_mm, right.left_mm]], atol=STEP_MM)


@pytest.mark.parametrize("edges", [1, 2])
def test_a_belief_that_fades_inside_a_wide_patch_holds_up_to_the_next_edge(edges):
    fading = stats.norm.sf(POINTS, 5, 0.8) + (edges == 2) * stats.norm.cdf(POINTS, 15, 0.8)
    beliefs = Beliefs(stripe(2, 18, 0.02) * fading, 0 * LIT, stripe(1, 18, 0.02), strength(3, 0.1))
    calls = call_defects(with_whole_patches(beliefs), STEP_MM, 0, level=0.6)
    spans = [defect[:2] for defect in calls.defects] + list(calls.doubtful_mm)
    assert len(spans) == 3 - edges
    assert np.ptp(spans, axis=1).sum() == pytest.approx(16, abs=0.3)
