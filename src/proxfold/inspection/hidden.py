"""Keeps a call to what was measured, where it meets a mask, a margin or a flaw."""

from typing import Any

import numpy as np
import pandas as pd

from proxfold.inspection.areas import covered
from proxfold.inspection.setup import Setup
from proxfold.recordings.gaps import runs

# In thicknesses. Up to this width the rear face is interpolated as well as it could be measured.
_BRIDGED = {"transmission": 1 / 4, "reflection": 0}
# In thicknesses: an edge this near something wider may belong to it.
_REACH = 0.1


def within_the_measured(
    defects: pd.DataFrame, hidden: np.ndarray, setup: Setup
) -> tuple[pd.DataFrame, np.ndarray]:
    """Return the calls, cut back or withdrawn, and flags on all that they have given up."""
    rows = [row for defect in defects.to_dict("records") if (row := _cut(defect, hidden, setup))]
    kept = pd.DataFrame(rows, columns=defects.columns)
    before, after = (covered(table, hidden.shape, setup.pixel_mm) for table in (defects, kept))
    return kept, before & ~after


def _cut(defect: dict[Any, Any], hidden: np.ndarray, setup: Setup) -> dict[str, Any] | None:
    """End a call at its last measured row, and let a hidden edge lie anywhere in what hides it."""
    pixel_mm, width_mm = setup.pixel_mm, hidden.shape[1] * setup.pixel_mm
    top, bottom = round(defect["top_mm"] / pixel_mm), round(defect["bottom_mm"] / pixel_mm)
    rows = np.arange(len(hidden))[min(top, len(hidden) - 1) : max(bottom, top + 1)]
    left, right = (round(max(defect[f"{side}_mm"], 0) / pixel_mm) for side in ("left", "right"))
    if defect["right_mm"] <= 0 or left >= hidden.shape[1]:
        return None
    shown = rows[~hidden[rows, left : max(right, left + 1)].all(axis=1)]
    if shown.size:
        defect["top_mm"] = max(defect["top_mm"], shown[0] * pixel_mm)
        defect["bottom_mm"] = min(defect["bottom_mm"], (shown[-1] + 1) * pixel_mm)
    whole_mm, reach_mm = defect["right_mm"] - defect["left_mm"], _REACH * setup.spread_mm
    least_mm = 0.0
    for start, stop in runs(hidden[shown if shown.size else rows].all(axis=0)) * pixel_mm:
        if stop - start <= _BRIDGED[setup.geometry] * setup.spread_mm:
            continue
        if start - reach_mm <= defect["right_mm"] and defect["left_mm"] <= stop + reach_mm:
            # What is left of a narrow call says little about the defect, and may be an artefact.
            least_mm = max(whole_mm / 2, setup.spread_mm)
        for side, inner in (("left", stop), ("right", start)):
            edge = np.clip(defect[f"{side}_mm"], 0, width_mm)
            if start - reach_mm <= edge <= stop + reach_mm:
                defect[f"{side}_low_mm"] = max(min(defect[f"{side}_low_mm"], start), 0)
                defect[f"{side}_high_mm"] = min(max(defect[f"{side}_high_mm"], stop), width_mm)
                defect[f"{side}_mm"] = inner if start <= edge <= stop else edge
    defect["width_mm"] = defect["right_mm"] - defect["left_mm"]
    for end, other, pick in (("low", "high", min), ("high", "low", max)):
        span = max(defect[f"right_{end}_mm"] - defect[f"left_{other}_mm"], 0)
        defect[f"width_{end}_mm"] = pick(defect[f"width_{end}_mm"], span)
    return defect if defect["width_mm"] > least_mm else None
