"""Scores a method on a trial's plates."""

from collections.abc import Callable, Sequence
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
    scale = _REFERENCE_MM / trial.plate.spread_mm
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
    alone = pd.DataFrame(
        [
            (*defect, left, right, right - left, truth.contrast)
            for truth, calls in striped
            for (left, right), defect in _matches(truth, calls)
        ],
        columns=[*Defect._fields, "left", "right", "width", "true_contrast"],
        dtype=float,
    )

    def covered(name: str) -> pd.Series:
        return alone[name].between(alone[f"{name}_low_mm"], alone[f"{name}_high_mm"])

    edges, contrasts = ("left", "right"), alone.true_contrast
    dark = np.concatenate([_inspected(*each, trial)[each[0].light == 0] for each in striped])
    return {
        "stripes_called_share": len(alone) / sum(len(each.stripes_mm) for each, _ in striped),
        "stripes_sound_share": _mean(np.concatenate([_given_as_sound(*each) for each in striped])),
        "edge_error_mm": _mean([abs(alone[f"{edge}_mm"] - alone[edge]) for edge in edges]),
        "edge_interval_mm": _mean([alone[f"{e}_high_mm"] - alone[f"{e}_low_mm"] for e in edges]),
        "edge_coverage": _mean([covered(edge) for edge in edges]),
        "width_coverage": _mean(covered("width")),
        "contrast_error": _mean(abs(np.log(alone.contrast / contrasts))),
        "contrast_coverage": _mean(contrasts.between(alone.contrast_low, alone.contrast_high)),
        "dark_inspected_share": _mean(dark),
        "sound_plates": len(called["sound"]),
        "sound_called_share": _mean([bool(calls.defects) for _, calls in called["sound"]]),
    }


def _overlaps(stripes_mm: np.ndarray, spans_mm: Sequence[Sequence[float]]) -> np.ndarray:
    """Return whether each stripe meets each span, (stripes, spans)."""
    lefts, rights = np.reshape([span[:2] for span in spans_mm], (-1, 2)).T
    return (stripes_mm[:, :1] < rights) & (lefts < stripes_mm[:, 1:])


def _matches(truth: Truth, calls: Calls) -> list[tuple[np.ndarray, Defect]]:
    """Pair each stripe with its call, where the two overlap each other and nothing else."""
    overlap = _overlaps(truth.stripes_mm, calls.defects)
    alone = overlap & (overlap.sum(axis=0) == 1) & (overlap.sum(axis=1, keepdims=True) == 1)
    return [(truth.stripes_mm[i], calls.defects[j]) for i, j in np.argwhere(alone)]


def _given_as_sound(truth: Truth, calls: Calls) -> np.ndarray:
    """Return for each stripe whether neither a call nor an uninspected stretch meets it."""
    return ~np.any(_overlaps(truth.stripes_mm, [*calls.defects, *calls.not_inspected_mm]), axis=1)


def _inspected(truth: Truth, calls: Calls, trial: Trial) -> np.ndarray:
    centres = (np.arange(len(truth.light)) + 0.5) * trial.plate.pixel_mm
    return np.searchsorted(np.ravel(calls.not_inspected_mm), centres) % 2 == 0


def _mean(values: Any) -> float:
    return float(np.mean(values)) if np.size(values) else np.nan
