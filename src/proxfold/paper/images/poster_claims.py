"""The poster's statements, judged against its baselines as their authors run them."""

import json
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from proxfold.paper.claims import Claim, Comparison
from proxfold.paper.images.published import poster_table

_ABSENT = "needs the classic images at rates 0.1, 0.3 and 0.5 (preset full)"
_TABLE, _CASE = "LEFISTA table", ["image", "rate"]
_SHORTFALL_DB = 0.5
_ALIKE_DB = 1.0
"""A baseline that beats its published value by more is not the one that the poster met."""


def poster_cells(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the poster's table beside ours, in which the baselines run as published."""
    lefista = (scores.purpose == "table") & (scores.method == "lefista")
    rows = scores[lefista | (scores.purpose == "as published")]
    return poster_table().merge(rows, how="left", on=[*_CASE, "method"])


def poster_claims(scores: pd.DataFrame, rate: float) -> Iterator[Claim]:
    """Judge by all trials on one set of images; those about speed by the trials at one rate."""
    cells = poster_cells(scores)
    yield _table_claim(cells[cells.method == "lefista"])
    yield _lead_claim(cells)
    yield _depth_claim(scores)
    yield _speed_claim(cells[cells.rate == rate], rate)


def comparisons(scores: pd.DataFrame) -> Iterator[Comparison]:
    """Set LEFISTA against every other method, each with our best settings."""
    table = scores[scores.purpose == "table"].pivot(index=_CASE, columns="method", values="psnr_db")
    for rival in table.columns.drop("lefista"):
        leads = table["lefista"] - table[rival]
        wins = int((leads > 0).sum())
        measured = f"{leads.mean():.2f} dB; higher in {wins} of {len(leads)} cases"
        better = {len(leads): "lefista", 0: rival}.get(wins, "neither")
        yield Comparison(
            "images", "lefista", rival, "mean PSNR, less the rival's", measured, better
        )


def depth_table(scores: pd.DataFrame) -> pd.DataFrame:
    """Return LEFISTA's mean scores by rate and number of layers."""
    rows = scores[(scores.method == "lefista") & scores.purpose.isin(["table", "depth"])]
    rows = rows.assign(layers=[json.loads(options)["layers"] for options in rows.options])
    return rows.groupby(["rate", "layers"], as_index=False)[["psnr_db", "ssim"]].mean()


def _table_claim(cells: pd.DataFrame) -> Claim:
    claim = (
        f"LEFISTA reaches the table's nine values of PSNR (at most {_SHORTFALL_DB} dB below any)"
    )
    published = f"{cells.published_psnr_db.mean():.2f} dB on average"
    gains = cells.psnr_db - cells.published_psnr_db
    if gains.isna().any():
        return Claim(_TABLE, claim, published, _ABSENT, None)
    measured = (
        f"{cells.psnr_db.mean():.2f} dB; {gains.min():+.2f} to {gains.max():+.2f} dB from each"
    )
    margin = gains.min() + _SHORTFALL_DB
    return Claim(_TABLE, claim, published, measured, margin >= 0, margin)


def _lead_claim(cells: pd.DataFrame) -> Claim:
    claim = "LEFISTA has the highest PSNR of the five methods for most images and rates"
    leads = _leads(cells, "published_psnr_db")
    published = f"{(leads > 0).sum()} of {len(leads)}"
    if cells.psnr_db.isna().any():
        return Claim(_TABLE, claim, published, _ABSENT, None)
    leads, rivals = _leads(cells, "psnr_db"), cells[cells.method != "lefista"]
    excess = (rivals.psnr_db - rivals.published_psnr_db).max()
    altered = f"our baselines lie up to {excess:.1f} dB above the poster's" * bool(
        excess > _ALIKE_DB
    )
    measured, margin = f"{(leads > 0).sum()} of {len(leads)}", leads.median()
    return Claim(_TABLE, claim, published, measured, margin > 0, margin, altered=altered)


def _depth_claim(scores: pd.DataFrame) -> Claim:
    means = depth_table(scores).groupby("layers").psnr_db.mean()
    measured = f"{_listed(means)} dB at {_listed(means.index, 'd')} layers"
    asked = means.reindex([30, 40, 50]).to_numpy()
    margin = asked[-1] - asked[:-1].max()
    holds = None if np.isnan(margin) else margin > 0
    claim = "Of 30, 40 and 50 layers, 50 give the best mean PSNR"
    return Claim("LEFISTA training", claim, "50 layers", measured, holds, margin, trainings=2)


def _speed_claim(cells: pd.DataFrame, rate: float) -> Claim:
    """The times stay out of the row, so that it is the same in every run."""
    claim = f"LEFISTA is much faster than SARA (at rate {rate}, at least five times)"
    seconds = cells.groupby("method").seconds.median().reindex(["sara", "lefista"])
    ratio = seconds["sara"] / seconds["lefista"]
    measured, holds = (_ABSENT, None) if np.isnan(ratio) else ("see poster.csv", ratio >= 5)
    return Claim("LEFISTA conclusion", claim, "much faster", measured, holds, trainings=0)


def _leads(cells: pd.DataFrame, column: str) -> pd.Series:
    """Return LEFISTA's lead over the best baseline, for each image and rate."""
    table = cells.pivot(index=_CASE, columns="method", values=column)
    return table["lefista"] - table.drop(columns="lefista").max(axis="columns")


def _listed(values: Iterable[float], style: str = ".2f") -> str:
    return " / ".join(format(value, style) for value in values)
