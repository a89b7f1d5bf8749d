"""Scores the whole path from raw video to calls, on simulated five-pair specimens with faults."""

import tempfile
from pathlib import Path

import numpy as np

from proxfold.inspection.demonstration import FIVE_PAIRS, Demonstration
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.setup import Setup

PLATES, ROWS, GOAL_MM = 20, 2, 0.15


def edge_errors_mm(seed: int) -> np.ndarray | None:
    """Return the error of each edge, or None unless exactly the ten stripes were called."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Demonstration(rows=ROWS, seed=seed).write(folder)
        findings = inspect_plate([folder], Setup.load(folder / "setup.yaml")).findings
    edges, truth = findings.defects[["left_mm", "right_mm"]], FIVE_PAIRS.pairs_mm.reshape(-1, 2)
    exact = len(edges) == len(truth)
    return np.abs(edges.to_numpy() - truth) if exact else None


def main() -> None:
    """Print how often the goal is met."""
    errors = np.array(
        [found for seed in range(PLATES) if (found := edge_errors_mm(seed)) is not None]
    )
    worst = errors.max(axis=(1, 2))
    print(f"Ten stripes and nothing else: {len(errors)} of {PLATES} plates")
    print(f"All 20 edges within {GOAL_MM} mm: {np.count_nonzero(worst <= GOAL_MM)} plates")
    print(f"Edges within {GOAL_MM} mm: {np.mean(errors <= GOAL_MM):.1%}")
    print(f"Error of an edge: {np.sqrt(np.mean(errors**2)):.3f} mm rms, {worst.max():.3f} at worst")


if __name__ == "__main__":
    main()
