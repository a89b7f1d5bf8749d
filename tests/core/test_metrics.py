import numpy as np
import pytest
from scipy import stats

from proxfold.core.metrics import decibels, mean_of, pooled_db, spread_of
from proxfold.gaussian.problem import Problem


@pytest.fixture(scope="module")
def population():
    """Errors and energies of a shrunken matched filter on many sets of case 1."""
    problem = Problem(blocks=16, block_size=4, measurements=24, pnz=0.1, snr_db=20, seed=0)
    matrix = problem.matrix()
    signals, data = problem.draw(matrix, np.random.default_rng(0), 100_000)
    estimates = np.tensordot(data, matrix, 1)
    estimates *= np.linalg.norm(estimates, axis=1, keepdims=True) > 2
    return [
        np.square(values, dtype=float).sum(axis=(1, 2)) for values in (estimates - signals, signals)
    ]


def test_the_95_percent_intervals_cover_at_their_nominal_rate(population):
    errors, energies = population
    picks = np.random.default_rng(1).integers(len(errors), size=(4000, 250))
    per_set = decibels(errors / energies)
    for interval, truth in (
        (pooled_db(errors[picks], energies[picks]), decibels(errors.sum() / energies.sum())),
        (mean_of(per_set[picks]), per_set.mean()),
        (spread_of(per_set[picks]), per_set[:4000]),
    ):
        assert np.mean((interval.low <= truth) & (truth <= interval.high)) == pytest.approx(
            0.95, abs=0.015
        )


def test_the_pooled_interval_agrees_with_scipys_bootstrap(population):
    errors, energies = (values[:250] for values in population)
    ours = pooled_db(errors, energies)
    theirs = stats.bootstrap(
        (errors, energies),
        lambda a, b, axis: decibels(a.sum(axis) / b.sum(axis)),
        paired=True,
        rng=0,
    ).confidence_interval
    assert ours.value == pytest.approx(10 * np.log10(errors.sum() / energies.sum()))
    np.testing.assert_allclose([ours.low, ours.high], theirs, atol=0.1 * (ours.high - ours.low))
