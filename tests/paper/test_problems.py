"""A user's own problem: the split, the noise and the baselines."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from proxfold.base.errors import InputError
from proxfold.paper.problems.baselines import score_fista, score_linear
from proxfold.paper.problems.config import Split
from proxfold.paper.problems.sets import Sets, energies


@pytest.fixture
def read(tmp_path):
    def read(matrix, signals, snr_db=20):
        np.save(tmp_path / "A.npy", matrix)
        np.save(tmp_path / "x.npy", signals)
        return Sets.read(tmp_path / "A.npy", tmp_path / "x.npy", Split(snr_db=snr_db), seed=0)

    return read


def normal(*shape, kind=float):
    values = np.random.default_rng(sum(shape)).normal(size=(2, *shape))
    return values[0] + 1j * values[1] if kind is complex else values[0]


def test_no_signal_is_in_two_sets_even_if_it_is_given_twice(read):
    signals = normal(50, 6)
    sets = read(normal(4, 6), np.concatenate([signals, signals, np.zeros((3, 6))]))
    parts = sets.training, sets.validation.signals, sets.test.signals
    assert list(map(len, parts)) == [35, 5, 10]
    assert sorted(np.concatenate(parts).tolist()) == sorted(signals.tolist())


@pytest.mark.parametrize("kind", [float, complex])
def test_the_noise_is_as_far_down_as_asked(read, kind):
    sets = read(normal(40, 6, kind=kind), normal(2000, 6), snr_db=13)
    for data, signals in (sets.test, sets.draw(np.random.default_rng(0), 400)):
        clean = signals @ sets.matrix.T
        snr_db = 10 * np.log10(energies(clean).sum() / energies(data - clean).sum())
        assert snr_db == pytest.approx(13, abs=0.4)


@pytest.mark.parametrize("kinds", [(float, float), (complex, complex), (complex, float)])
def test_the_linear_estimate_reaches_the_posterior_variance_of_gaussian_signals(read, kinds):
    matrix, root = normal(3, 8, kind=kinds[0]), normal(8, 8, kind=kinds[1])
    white = normal(6000, 8, kind=kinds[1]) / (2**0.5 if kinds[1] is complex else 1)
    sets = read(matrix, 1 + white @ root.T, snr_db=10)
    information = matrix.conj().T @ matrix / sets.noise**2
    if kinds == (complex, float):
        information = 2 * information.real
    posterior = np.linalg.inv(np.linalg.inv(root @ root.conj().T) + information)
    assert score_linear(sets).errors.mean() == pytest.approx(np.trace(posterior).real, rel=0.06)


def test_tuned_fista_is_as_good_as_the_best_lasso_of_scikit_learn(read):
    sparse = normal(500, 24) * (np.random.default_rng(1).random((500, 24)) < 0.15)
    sets = read(normal(16, 24), sparse)
    best = min(
        energies(
            Lasso(alpha, fit_intercept=False).fit(sets.matrix, sets.test.data.T).coef_
            - sets.test.signals
        ).sum()
        for alpha in (0.01, 0.02, 0.04, 0.08)
    )
    assert score_fista(sets, block=1, layers=3, steps=100).errors[-1].sum() < 1.1 * best


@pytest.mark.parametrize(
    ("matrix", "signals", "words"),
    [
        (normal(4, 6), normal(6, 50), "transpose"),
        (normal(4, 6), normal(5, 6), "too few"),
        (normal(4, 6), normal(50, 2, 3), r"not numbers \(sets, N\)"),
        (np.full((4, 6), np.nan), normal(50, 6), "A.npy: holds values that are not finite"),
        (np.zeros((4, 6)), normal(50, 6), "to zero"),
    ],
)
def test_unusable_files_are_named(read, matrix, signals, words):
    with pytest.raises(InputError, match=words):
        read(matrix, signals)
