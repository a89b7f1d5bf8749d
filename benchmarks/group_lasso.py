"""Time to the same group-lasso objective, against skglm and scikit-learn.

For each set of data and each accuracy, every solver gets its fastest set-up and the least effort
that suffices. Only then are they timed.
"""

import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from benchmarks.cases import BISTA, CONFIG, GAUSSIAN, STRUCTURED
from benchmarks.group_lasso_peers import (
    TOLERANCES,
    Ladders,
    Run,
    skglm_groups,
    skglm_tasks,
    sklearn_tasks,
)
from benchmarks.timing import side_by_side
from proxfold.base.streams import stream
from proxfold.core.classical import Classical
from proxfold.core.cosine import cosine_basis
from proxfold.core.operators import Blur, Dense, Operator
from proxfold.core.optimum import Minimiser
from proxfold.core.solver import Solver
from proxfold.photothermal.problem import Sampler
from proxfold.photothermal.rotation import rotate

PATIENCE_S = 3
"""A set-up gets no more effort after a run has taken this long."""


class Case(NamedTuple):
    """A problem, with its matrix for the peers and A in double precision for the judge."""

    name: str
    operator: Operator
    matrix: np.ndarray
    forward: Callable[[np.ndarray], np.ndarray]
    sets: Sequence[np.ndarray]
    thresholds: tuple[float, ...]
    accuracies: tuple[float, ...]
    peers: Mapping[str, Callable[[np.ndarray, np.ndarray, float], Ladders]]


class Attempt(NamedTuple):
    """One run, and by what share its objective exceeds the optimum."""

    seconds: float
    excess: float
    setup: str
    run: Run


def gaussian() -> Case:
    """Return case 1, at the paper's threshold and at the one that recovers best."""
    matrix = GAUSSIAN.matrix()
    sets = list(GAUSSIAN.draw(matrix, stream(0, "test"), 10).data)
    forward = partial(np.tensordot, matrix.astype(float))
    thresholds, peers = (CONFIG.gaussian.threshold, 0.03), {"skglm": skglm_groups}
    return Case("gaussian", Dense(matrix), matrix, forward, sets, thresholds, (1e-3, 1e-6), peers)


def structured() -> Case:
    """Return Table I, at the paper's threshold and at one that leaves few columns.

    All solvers get the data in the band, with the shots rotated.
    """
    sampler = Sampler(STRUCTURED)
    gains, columns = sampler.gains, STRUCTURED.columns
    matrix = gains[:, None].astype(float) * cosine_basis(len(gains), columns)
    return Case(
        "structured",
        Blur(gains, columns),
        matrix,
        lambda signal: signal @ matrix.T,
        [rotate(sampler.draw(stream(0, "test")).modes)[0]],
        (BISTA.threshold / BISTA.step, 0.05),
        (1e-3, 1e-4),
        {"skglm": skglm_tasks, "scikit-learn": sklearn_tasks},
    )


def climb(ladders: Ladders, excess_of: Callable[[np.ndarray], float], goal: float) -> list[Attempt]:
    """Raise each set-up's effort until it meets the goal, or is slower than one that did."""
    attempts: list[Attempt] = []
    for setup, runs in ladders.items():
        limit = min([PATIENCE_S, *(each.seconds for each in attempts if each.excess <= goal)])
        for rung, run in enumerate(runs):
            if not rung:
                run()
            start = time.process_time()
            signal = run()
            attempts.append(Attempt(time.process_time() - start, excess_of(signal), setup, run))
            if attempts[-1].excess <= goal or attempts[-1].seconds > limit:
                break
    return attempts


def attempts_on(
    case: Case, minimise: Minimiser, data: np.ndarray, threshold: float
) -> dict[str, list[Attempt]]:
    """Return each solver's attempts on one set of data."""
    weight = threshold * case.operator.norm**2

    def objective(signal: np.ndarray) -> float:
        signal = signal.astype(float)
        misfit = np.sum((case.forward(signal) - data) ** 2) / 2
        return misfit + weight * np.linalg.norm(signal, axis=0).sum()

    def ours(tolerance: float) -> np.ndarray:
        return minimise(data, tolerance, threshold).signal

    best, goal = objective(ours(2e-6)), min(case.accuracies)
    solvers: dict[str, Ladders] = {
        "proxfold": {"restarts": (partial(ours, tolerance) for tolerance in TOLERANCES)},
        **{name: peer(case.matrix, data, weight) for name, peer in case.peers.items()},
    }
    return {
        name: climb(ladders, lambda signal: objective(signal) / best - 1, goal)
        for name, ladders in solvers.items()
    }


def race(title: str, attempts: Sequence[dict[str, list[Attempt]]], accuracy: float) -> None:
    """Time each solver's quickest sufficient run on every set, or else its most accurate one."""
    rivals, notes = {}, []
    for name in attempts[0]:
        chosen = [
            min(each[name], key=lambda attempt: (max(attempt.excess, accuracy), attempt.seconds))
            for each in attempts
        ]
        rivals[name] = partial(_run_all, chosen)
        excess, setups = max(each.excess for each in chosen), sorted({a.setup for a in chosen})
        verdict = "reached" if excess <= accuracy else "gave up at"
        notes.append(f"  {name} {verdict} {excess:.1e} with {' or '.join(setups)}")
    side_by_side(f"{title}, {len(attempts)} sets, to {accuracy:g}", rivals, 2)
    print(*notes, sep="\n")


def _run_all(attempts: Sequence[Attempt]) -> None:
    for attempt in attempts:
        attempt.run()


def main() -> None:
    """Print the times for each problem, threshold and accuracy."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    for case in (gaussian(), structured()):
        minimise = Minimiser(
            Solver(case.operator, Classical(method="fista", steps=30_000, threshold=0))
        )
        for threshold in case.thresholds:
            attempts = [attempts_on(case, minimise, data, threshold) for data in case.sets]
            for accuracy in case.accuracies:
                race(f"{case.name}, threshold {threshold:.2g}", attempts, accuracy)


if __name__ == "__main__":
    main()
