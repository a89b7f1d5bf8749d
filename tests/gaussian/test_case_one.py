from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest

from proxfold.core.classical import Classical
from proxfold.core.operators import Dense
from proxfold.core.solver import Solver
from proxfold.gaussian.lbista import Lbista
from proxfold.gaussian.limit import known_support_estimates
from proxfold.gaussian.problem import Problem
from proxfold.gaussian.recipe import Recipe
from proxfold.learning.matrices import analytic_weights

PAPER = Problem(blocks=32, block_size=32, measurements=128, pnz=0.1, snr_db=20, seed=0)
SMALL = PAPER.changed({"blocks": 6, "block_size": 2, "measurements": 8, "pnz": 0.3})
SCHEDULE = {"kind": "joint", "steps": 1, "batch": 1, "learning_rate": 0.1}


def network(matrices, tied=True):
    architecture = {"tied": tied, "layers": 4}
    return Lbista(
        Recipe(
            problem=SMALL,
            architecture=architecture,
            matrices=matrices,
            threshold=0.1,
            schedule=SCHEDULE,
        )
    )


def test_draws_are_never_empty_and_have_the_papers_noise():
    matrix = PAPER.matrix()
    signals, data = PAPER.draw(matrix, np.random.default_rng(0), 1000)
    active = signals.any(axis=1)
    assert active.any(axis=1).all()
    assert active.mean() == pytest.approx(0.1 / (1 - 0.9**32), rel=0.04)
    assert (data - np.einsum("dmn,smn->sd", matrix, signals, optimize=True)).var() == pytest.approx(
        0.008, rel=0.02
    )


def test_the_limit_is_ridge_regression_on_the_support():
    matrix = SMALL.matrix()
    draws = SMALL.draw(matrix, np.random.default_rng(0), 10)
    for ours, signal, data in zip(known_support_estimates(matrix, draws, 0.1), *draws, strict=True):
        active = signal != 0
        stacked = np.vstack([matrix[:, active], 0.1 * np.eye(active.sum())])
        expected = np.linalg.lstsq(stacked, np.pad(data, (0, active.sum())))[0]
        np.testing.assert_allclose(ours[active], expected, atol=1e-4)
        assert not ours[~active].any()


def test_alistas_weights_solve_their_problem():
    matrix = SMALL.matrix()
    block = cp.Variable((8, 2))
    coherence = cp.sum_squares(block.T @ matrix.reshape(8, -1))
    cp.Problem(cp.Minimize(coherence), [block.T @ matrix[:, :, 3] == np.eye(2)]).solve()
    np.testing.assert_allclose(analytic_weights(matrix)[:, :, 3], block.value, atol=1e-4)


@pytest.mark.parametrize("tied", [True, False])
def test_the_papers_network_starts_as_bista(tied):
    lbista = network("paper", tied)
    data, _ = lbista.batch("test", 0)
    solver = Solver(Dense(lbista.matrix), Classical(method="bista", steps=4, threshold=0.1))
    np.testing.assert_allclose(
        lbista.layers(data), list(solver.iterates(data, range(1, 5))), atol=1e-5
    )


def test_alista_learns_only_scalars_and_lbista_whole_matrices():
    def shapes(matrices):
        return {each.multiple.shape for each in network(matrices).network.parameters}

    assert shapes("alista") == {()}
    assert shapes("conditioned") == shapes("paper") == {(), (8, 12), (12, 12)}


@pytest.mark.parametrize("matrices", ["paper", "conditioned", "alista"])
def test_a_model_of_format_version_1_gives_what_it_gave(matrices):
    samples = Path(__file__).with_name("samples")
    stored = np.load(samples / "lbista_v1_results.npz")
    ours = Lbista.load(samples / f"lbista_v1_{matrices}.npz").layers(stored["data"])[-1]
    assert ours.any()
    np.testing.assert_allclose(ours, stored[matrices], atol=1e-4)
