"""Errors over a problem's test sets, and the rows that they give in ``nmse.csv``."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from proxfold.core.metrics import Interval, decibels, pooled_db, spread_of


class Errors(NamedTuple):
    """One method's squared errors on one target.

    Attributes:
        layers: The numbers of layers or steps at which it was scored, rising.
        errors: Shape (layers, test sets).
        energies: The truth's squared norms, (test sets,).
        threshold: A classical solver's λ.
    """

    method: str
    target: str
    layers: Sequence[int]
    errors: np.ndarray
    energies: np.ndarray
    threshold: float | None = None

    def rows(self) -> pd.DataFrame:
        """Return the pooled NMSE with its interval, and the per-set NMSE that the paper plots."""
        pooled = pooled_db(self.errors, self.energies)
        spread = spread_of(decibels(self.errors / self.energies))
        return pd.DataFrame(
            {
                "method": self.method,
                "layers": self.layers,
                "target": self.target,
                "nmse_db": pooled.value,
                "ci_low_db": pooled.low,
                "ci_high_db": pooled.high,
                "test_sets": len(self.energies),
                "mean_of_sets_db": spread.value,
                "spread_low_db": spread.low,
                "spread_high_db": spread.high,
                "threshold": "" if self.threshold is None else f"{self.threshold:.3g}",
            }
        )


Scored = tuple[list[Errors], np.ndarray]
"""One method's errors on each target, and its last estimate for the first test set."""


def step_counts(steps: int) -> list[int]:
    """Return the steps at which a classical solver is scored: the first six, then ever fewer."""
    counts = np.geomspace(1, steps, 16).round().astype(int)
    return sorted({*counts.tolist(), *range(1, min(steps, 6) + 1)})


def write_nmse(folder: Path, problem: str, results: Sequence[Errors]) -> None:
    """Write ``curves.csv`` (each depth), ``nmse.csv`` (the last) and ``sets.csv`` (each set)."""
    folder.mkdir(exist_ok=True)
    curves = [result.rows() for result in results]
    for name, frames in (("curves", curves), ("nmse", [curve.tail(1) for curve in curves])):
        table = pd.concat(frames)
        table.insert(0, "problem", problem)
        table.to_csv(folder / f"{name}.csv", index=False, float_format="%.2f")
    sets = [
        pd.DataFrame(
            {"method": r.method, "target": r.target, "error": r.errors[-1], "energy": r.energies}
        )
        for r in results
    ]
    pd.concat(sets).assign(problem=problem).to_csv(folder / "sets.csv", index=False)


def write_scores(folder: Path, problem: str, scores: Sequence[Scored]) -> None:
    """Write the tables of ``write_nmse``, and the examples that the figures show."""
    write_nmse(folder, problem, [result for results, _ in scores for result in results])
    examples = {results[0].method: example for results, example in scores}
    np.savez(folder / "examples.npz", allow_pickle=False, **examples)


def final_errors(sets: pd.DataFrame, method: str, rival: str) -> tuple[np.ndarray, np.ndarray]:
    """Return two methods' errors from ``sets.csv``, on the test sets that both were scored on."""
    ours, theirs = (sets["error"][sets["method"] == name].to_numpy() for name in (method, rival))
    return ours[: len(theirs)], theirs[: len(ours)]


def paired_gain(sets: pd.DataFrame, method: str, rival: str) -> Interval:
    """Return one method's pooled NMSE less another's. Below zero it is the better one."""
    return pooled_db(*final_errors(sets, method, rival))


def read_all(folders: Iterable[Path], name: str) -> pd.DataFrame:
    """Join the tables of this name that several jobs wrote."""
    return pd.concat([pd.read_csv(folder / f"{name}.csv") for folder in folders], ignore_index=True)


def read_examples(folders: Iterable[Path]) -> Mapping[str, np.ndarray]:
    """Return each method's estimate for the first test set."""
    files = (file for folder in folders for file in folder.glob("examples.npz"))
    return {name: x for file in files for name, x in np.load(file).items()}
