import numpy as np
import pytest
from scipy import stats

from proxfold.photothermal.calls import call_defects

STEP_MM = 0.01
POINTS = (np.arange(2000) + 0.5) * STEP_MM
LIT = np.ones_like(POINTS)


def stripe(left, right, blur):
    """The probability of a stripe whose edges have independent normal errors."""
    return stats.norm.cdf(POINTS, left, blur) * stats.norm.sf(POINTS, right, blur)


@pytest.mark.parametrize("seed", range(5))
def test_edges_and_intervals_are_the_quantiles_of_the_edges(seed):
    rng = np.random.default_rng(seed)
    left, width, blur = rng.uniform(2, 10), rng.uniform(2, 5), rng.uniform(0.02, 0.2)
    calls = call_defects(stripe(left, left + width, blur), LIT, STEP_MM, 0)
    (defect,), reach = calls.defects, stats.norm.ppf(0.975) * blur * np.array([-1, 1])
    np.testing.assert_allclose(defect[:4], [left, left + width, width, 1], atol=1e-3)
    limits = [*(left + reach), *(left + width + reach), *(width + 2 * reach)]
    np.testing.assert_allclose(defect[4:], limits, atol=2 * STEP_MM)
    assert calls.not_inspected_mm == ()


@pytest.mark.parametrize("gap_probability", [0.42, 0.6, 0.9, 1])
def test_doubt_about_a_gap_does_not_move_its_edges(gap_probability):
    pattern = stripe(5, 8, 0.05) - gap_probability * stripe(6, 6.6, 0.05)
    defects = call_defects(pattern, LIT, STEP_MM, 0, level=0.6).defects
    np.testing.assert_allclose([each[:2] for each in defects], [[5, 6], [6.6, 8]], atol=2e-3)


def test_a_doubtful_stripe_is_neither_called_nor_sound():
    calls = call_defects(0.6 * stripe(5, 7, 0.001), LIT, STEP_MM, 0)
    assert calls.defects == ()
    np.testing.assert_allclose(calls.not_inspected_mm, [[5, 7]])


def test_a_stripe_that_borders_on_the_dark_may_go_on_in_it():
    calls = call_defects(stripe(5, 7, 0.02), 1.0 * (POINTS < 7), STEP_MM, 0)
    np.testing.assert_allclose(calls.not_inspected_mm, [[7, 20]])
    assert calls.defects[0].right_high_mm == pytest.approx(20)
    assert calls.defects[0].left_low_mm > 4.9


def test_stripes_at_the_plates_edges_end_there():
    defects = call_defects(1 - stripe(1, 18, 0.05), LIT, STEP_MM, 0.1).defects
    np.testing.assert_allclose([defect[:2] for defect in defects], [[0, 1], [18, 20]], atol=1e-3)
    assert (defects[0].left_low_mm, defects[1].right_high_mm) == (0, 20)
