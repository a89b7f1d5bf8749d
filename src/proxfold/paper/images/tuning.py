"""Chooses each baseline's settings by their scores on the validation photographs."""

import json
from typing import Any

import pandas as pd


def tuning_table(scores: pd.DataFrame) -> pd.DataFrame:
    """Return each candidate's mean PSNR, and whether it is the best of its method and rate."""
    means = scores.groupby(["method", "rate", "varied"], as_index=False, sort=False).psnr_db.mean()
    best = means.groupby(["method", "rate"]).psnr_db.idxmax()
    return means.assign(chosen=means.index.isin(best)).sort_values(
        ["method", "rate"], kind="stable"
    )


def chosen_settings(scores: pd.DataFrame) -> dict[tuple[str, float], dict[str, Any]]:
    """Return the best candidate's settings, by method and rate."""
    table = tuning_table(scores)
    return {
        (row.method, row.rate): json.loads(row.varied) for row in table.itertuples() if row.chosen
    }
