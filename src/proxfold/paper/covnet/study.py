"""Scores a method on a trial's plates."""

from collections.abc import Callable
from typing import Any, get_args

import numpy as np
import pandas as pd

from proxfold.base.progress import Progress
from proxfold.base.streams import Stream, stream
from proxfold.paper.covnet.simulator import Kind, PlateSimulator, Truth
from proxfold.paper.covnet.trials import Trial
from proxfold.photothermal.calls import Calls, Defect
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.simulation.scores import score_pattern

Method = Callable[[Measurement], tuple[np.ndarray, Calls | None]]
"""Returns the pattern, and the calls if it makes any."""

PATTERN_COLUMNS = (
    "frames",
    "gap_mm",
    "resolved_share",
    "false_split_share",
    "false_calls_per_plate",
    "plates",
)
# The thickness for which the distance of a false call is stated.
_REFERENCE_MM = 3.0


def score_trial(trial: Trial, method: Method, seed: int, name: Stream = "test") -> pd.DataFrame:
    """Return one row for each gap. The columns about whole plates repeat in each."""
    simulator, progress = PlateSimulator(trial), Progress()
    # Scoring in units of the reference plate scales that distance with the thickness.
    scale = _REFERENCE_MM / trial.plate.thickness_mm
    scores: dict[Kind, list[Any]] = {"pairs": [], "solid": [], "sound": []}
    called: dict[Kind, list[tuple[Truth, Calls]]] = {kind: [] for kind in scores}
    for which, kind in enumerate(get_args(Kind)):
        for index in range(trial.sound_plates if kind == "sound" else trial.plates):
            measurement, truth = simulator.sample(kind, stream(seed, name, which, index))
            pattern, calls = method(measurement)
            pixel_mm = trial.plate.pixel_mm
            scores[kind].append(score_pattern(pattern, scale * truth.pairs_mm, scale * pixel_mm))
            if calls is not None:
                called[kind].append((truth, calls))
            progress.report(f"{trial.case}, {trial.frames} frames: plate {index + 1} of {kind}")
    striped = scores["pairs"] + scores["solid"]
    return pd.DataFrame(
        {
            "frames": trial.frames,
            "gap_mm": sorted(trial.specimen.gaps_mm),
            "resolved_share": np.mean([score.resolved for score in scores["pairs"]], axis=0),
            "false_split_share": np.mean([score.resolved for score in scores["solid"]], axis=0),
            "false_calls_per_plate": np.mean([score.false_calls for score in striped]),
            "plates": trial.plates,
        }
        | (_score_calls(called, trial) if called["pairs"] else {})
    ).round(4)


def _score_calls(called: dict[Kind, list[tuple[Truth, Calls]]], trial: Trial) -> dict[str, float]:
    striped = called["pairs"] + called["solid"]
    matches = [match for truth, calls in striped for match in _matches(truth, calls)]
    actual = np.array([(left, right, right - left) for (left, right), _ in matches]).reshape(-1, 3)
    defects = np.array([defect for _, defect in matches]).reshape(-1, len(Defect._fields))
    covered = (defects[:, 4:10:2] <= actual) & (actual <= defects[:, 5:10:2])
    dark = np.concatenate([_inspected(*each, trial)[each[0].light == 0] for each in striped])
    edge_errors = np.abs(defects[:, :2] - actual[:, :2])
    return {
        "stripes_called_share": len(matches) / sum(len(each.stripes_mm) for each, _ in striped),
        "edge_error_mm": _mean(edge_errors),
        "edge_interval_mm": _mean(defects[:, 5:8:2] - defects[:, 4:8:2]),
        "edge_coverage": _mean(covered[:, :2]),
        "width_coverage": _mean(covered[:, 2]),
        "dark_inspected_share": _mean(dark),
        "sound_plates": len(called["sound"]),
        "sound_called_share": _mean([bool(calls.defects) for _, calls in called["sound"]]),
    }


def _matches(truth: Truth, calls: Calls) -> list[tuple[np.ndarray, Defect]]:
    """Pair each stripe with its call, where the two overlap each other and nothing else."""
    edges = np.array([defect[:2] for defect in calls.defects]).reshape(-1, 2)
    stripes = truth.stripes_mm
    overlap = (stripes[:, :1] < edges[:, 1]) & (edges[:, 0] < stripes[:, 1:])
    alone = overlap & (overlap.sum(axis=0) == 1) & (overlap.sum(axis=1, keepdims=True) == 1)
    return [(stripes[i], calls.defects[j]) for i, j in np.argwhere(alone)]


def _inspected(truth: Truth, calls: Calls, trial: Trial) -> np.ndarray:
    centres = (np.arange(len(truth.light)) + 0.5) * trial.plate.pixel_mm
    return np.searchsorted(np.ravel(calls.not_inspected_mm), centres) % 2 == 0


def _mean(values: Any) -> float:
    return float(np.mean(values)) if np.size(values) else np.nan
