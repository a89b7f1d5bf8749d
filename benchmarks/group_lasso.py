"""Time to the same objective of the group lasso or the lasso, against skglm and scikit-learn.

For each set of data and each accuracy, every solver gets its fastest set-up and the least effort
that suffices. Only then are they timed. Give the names of problems to run only those.

- Effort rises by halving the tolerance, or by 15% more iterations up to 100 and 50% more beyond. It
  stops rising once a run takes over 3 s.
- skglm's set-ups differ in the first working set and the epochs for each. scikit-learn runs in
  float32, and its ``MultiTaskLasso`` is faster with random than with cyclic selection.
- What depends on the matrix alone is prepared beforehand for all. For skglm on ``gaussian`` that is
  each block's norm, which its ``GroupLasso`` would work out in every fit.
- On ``structured`` all get the data in the band, with the shots rotated.
- The objective is judged in float64. The optimum is ``solve``'s at a gap of 2e-6, or after 15,000
  steps.
"""

import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from benchmarks.cases import BISTA, CONFIG, GAUSSIAN, STRUCTURED
from benchmarks.group_lasso_peers import (
    COUNTS,
    TOLERANCES,
    Ladders,
    Run,
    skglm_groups,
    skglm_lasso,
    skglm_tasks,
    sklearn_lasso,
    sklearn_tasks,
)
from benchmarks.timing import side_by_side
from proxfold.base.streams import stream
from proxfold.core.cosine import cosine_basis
from proxfold.core.operators import Blur, Dense, Operator
from proxfold.core.optimum import minimise
from proxfold.core.penalties import L1, Group, Penalty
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
    penalty: Callable[[float], Penalty] = Group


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


def lasso(name: str, shape: tuple[int, int], share: float, thresholds: tuple[float, ...]) -> Case:
    """Return sparse signals under a Gaussian matrix, at 40 dB."""
    rng = np.random.default_rng(0)
    matrix = rng.standard_normal(shape, np.float32) / shape[0] ** 0.5
    clean = (rng.normal(size=(3, shape[1])) * (rng.random((3, shape[1])) < share)) @ matrix.T
    sets = list((clean + 0.01 * clean.std() * rng.normal(size=clean.shape)).astype("f4"))
    forward, peers = matrix.astype(float).dot, {"skglm": skglm_lasso, "scikit-learn": sklearn_lasso}
    return Case(name, Dense(matrix), matrix, forward, sets, thresholds, (1e-3, 1e-6), peers, L1)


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


def attempts_on(case: Case, data: np.ndarray, threshold: float) -> dict[str, list[Attempt]]:
    """Return each solver's attempts on one set of data."""
    weight = threshold * case.operator.norm**2
    penalty = case.penalty(weight)

    def objective(signal: np.ndarray) -> float:
        signal = signal.astype(float)
        return np.sum((case.forward(signal) - data) ** 2) / 2 + penalty(signal)

    def ours(**effort: Any) -> np.ndarray:
        return minimise(case.operator, data, penalty, **effort).signal

    best, goal = objective(ours(tolerance=2e-6, steps=15_000)), min(case.accuracies)
    solvers: dict[str, Ladders] = {
        "proxfold": {
            "tolerance": (partial(ours, tolerance=tolerance) for tolerance in TOLERANCES),
            "steps": (partial(ours, tolerance=0, steps=steps) for steps in COUNTS),
        },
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
    cases: dict[str, Callable[[], Case]] = {
        "gaussian": gaussian,
        "structured": structured,
        "lasso": partial(lasso, "lasso", (250, 500), 0.1, (0.02, 0.001)),
        "wide": partial(lasso, "wide", (1000, 5000), 0.01, (0.01, 0.001)),
    }
    for case in (cases[name]() for name in sys.argv[1:] or cases):
        for threshold in case.thresholds:
            attempts = [attempts_on(case, data, threshold) for data in case.sets]
            for accuracy in case.accuracies:
                race(f"{case.name}, threshold {threshold:.2g}", attempts, accuracy)


if __name__ == "__main__":
    main()
