"""Ten layers with default settings, against a thousand FISTA steps at their best threshold.

Give the names of problems to run only those.
"""

import importlib
import math
import sys
import time
from functools import partial

import numpy as np
from scipy import optimize
from tabulate import tabulate

import proxfold
from benchmarks.unfolding_problems import PROBLEMS, Problem
from proxfold.base.streams import stream
from proxfold.core.adapters import as_operator
from proxfold.core.metrics import decibels, pooled_db
from proxfold.core.operators import Dense
from proxfold.core.proximal_gradient import ProximalGradient

TEST_SETS, VALIDATION_SETS, FISTA_STEPS = 1000, 100, 1000


def energies(values: np.ndarray) -> np.ndarray:
    """Return each set's sum of squares."""
    return np.sum(np.abs(values.reshape(len(values), -1)) ** 2, axis=1)


def matrix_of(problem: Problem) -> np.ndarray:
    """Return A as a single-precision matrix of shape (M, N)."""
    eye = np.eye(math.prod(problem.shape)).reshape(-1, *problem.shape)
    matrix = as_operator(problem.operator, problem.shape).forward(eye).T
    return matrix.astype(np.complex64 if np.iscomplexobj(matrix) else np.float32, order="C")


def fista(problem: Problem, data: np.ndarray, weight: float) -> np.ndarray:
    """Return the textbook's FISTA, with the penalty that suits the signals."""
    operator = Dense(matrix_of(problem))
    start = operator.adjoint(np.zeros_like(data, operator.matrix.dtype))
    penalty, rate = problem.penalty(weight).prepared(start, 1), 1 / operator.norm**2
    run = ProximalGradient(operator, data.astype(start.dtype), penalty, start, rate=rate)
    return run.advance(FISTA_STEPS).reshape(-1, *problem.shape)


def tuned_weight(problem: Problem) -> float:
    """Return FISTA's best weight on validation sets."""
    data, signals = problem.draw(stream(1, "validation"), VALIDATION_SETS)

    def error(power: float) -> float:
        return energies(fista(problem, data, problem.noise * 10**power) - signals).sum()

    best = optimize.minimize_scalar(error, bounds=(-2, 1), options={"xatol": 0.1})
    return problem.noise * 10**best.x


def known_support(problem: Problem, data: np.ndarray, signals: np.ndarray) -> np.ndarray:
    """Return ridge regression on the true support, which no method knows."""
    matrix, estimates = matrix_of(problem), np.zeros_like(signals)
    for estimate, y, signal in zip(estimates, data, signals, strict=True):
        columns = matrix[:, signal.ravel() != 0].astype(data.dtype)
        gram = columns.conj().T @ columns + problem.noise**2 * np.eye(columns.shape[1])
        estimate[signal != 0] = np.linalg.solve(gram, columns.conj().T @ y)
    return estimates


def print_spread(problem: Problem, network: proxfold.Network) -> None:
    """Print how the score varies between test sets, where a few hard signals decide it."""
    draws = (problem.draw(stream(0, "test", index), TEST_SETS) for index in range(50))
    sums = np.array([(energies(network.predict(y) - x).sum(), energies(x).sum()) for y, x in draws])
    scores, pooled = decibels(sums[:, 0] / sums[:, 1]), decibels(np.divide(*sums.sum(axis=0)))
    quartiles = np.percentile(scores, [0, 25, 50, 75, 100]).round(1)
    print(f"{len(scores)} more test sets: quartiles {quartiles}, pooled {pooled:.1f} dB")


def main() -> None:
    """Print the NMSE in dB of each method on each problem, and the times."""
    importlib.import_module("proxfold.learning.stages")
    rows = []
    for name in sys.argv[1:] or PROBLEMS:
        problem = PROBLEMS[name]()
        data, signals = problem.draw(stream(0, "test"), TEST_SETS)
        network = proxfold.unfold(problem.operator, block=problem.block)
        seconds, results = [], []
        for run in (
            partial(network.fit, problem.draw, progress=False),
            partial(network.predict, data),
            partial(fista, problem, data, tuned_weight(problem)),
        ):
            start = time.process_time()
            results.append(run())
            seconds.append(time.process_time() - start)
        ours, *others = (
            energies(x - signals) for x in (*results[1:], known_support(problem, data, signals))
        )
        total = energies(signals)
        scores = [decibels(each.sum() / total.sum()) for each in others]
        rows.append([name, pooled_db(ours, total).in_db(), *scores, *seconds])
        if name == "ricker":
            print_spread(problem, network)
    headers = ["", "Network", "FISTA", "Known support", "Training, s", "Network, s", "FISTA, s"]
    print(tabulate(rows, headers, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
