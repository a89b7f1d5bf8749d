"""The poster's statements, judged by our results."""

import json
from collections.abc import Iterable, Iterator

import pandas as pd

from proxfold.paper.claims import Claim
from proxfold.paper.images.published import CLASSICS, RATES, poster_table

_ABSENT = "needs the classic images at rates 0.1, 0.3 and 0.5 (preset full)"


def poster_claims(scores: pd.DataFrame, rate: float) -> Iterator[Claim]:
    """Judge by all trials on one set of images; those about speed by the trials at one rate."""
    rows = scores[scores.purpose == "table"]
    cells = poster_table().merge(rows, how="left", on=["image", "method", "rate"])
    complete = bool(cells.psnr_db.notna().all())
    for (method, image), row in cells.groupby(["method", "image"]):
        margins = [0.5 if method == "lefista" and at > RATES[0] else 1 for at in row.rate]
        yield Claim(
            "LEFISTA table",
            f"{method} on {image} at rates {_listed(RATES, 'g')}: PSNR at most "
            f"{_listed(margins, 'g')} dB below the poster's",
            f"{_listed(row.published_psnr_db)} dB",
            f"{_listed(row.psnr_db)} dB" if complete else _ABSENT,
            (row.psnr_db >= row.published_psnr_db - margins).all() if complete else None,
        )
    published, total = _wins(cells, "published_psnr_db"), len(CLASSICS) * len(RATES)
    wins = _wins(cells, "psnr_db") if complete else None
    yield Claim(
        "LEFISTA table",
        "LEFISTA has the highest PSNR of the five methods for most images and rates",
        f"{published} of {total}",
        _ABSENT if wins is None else f"{wins} of {total}",
        None if wins is None else wins > total / 2,
    )
    yield _depth_claim(scores)
    yield _speed_claim(scores[scores.rate == rate], rate)


def depth_table(scores: pd.DataFrame) -> pd.DataFrame:
    """Return LEFISTA's mean scores by rate and number of layers."""
    rows = scores[(scores.method == "lefista") & scores.purpose.isin(["table", "depth"])]
    rows = rows.assign(layers=[json.loads(options)["layers"] for options in rows.options])
    return rows.groupby(["rate", "layers"], as_index=False)[["psnr_db", "ssim"]].mean()


def _depth_claim(scores: pd.DataFrame) -> Claim:
    means = depth_table(scores).groupby("layers").psnr_db.mean()
    return Claim(
        "LEFISTA training",
        "Of 30, 40 and 50 layers, 50 give the best mean PSNR",
        "50 layers",
        f"{_listed(means)} dB at {_listed(means.index, 'd')} layers",
        means[[30, 40, 50]].idxmax() == 50 if {30, 40, 50} <= set(means.index) else None,
    )


def _speed_claim(scores: pd.DataFrame, rate: float) -> Claim:
    """Count iterations, which cost both methods about the same and do not vary from run to run."""
    ours = depth_table(scores).iloc[-1]
    means = scores[scores.method == "sara"].groupby("options").psnr_db.mean()
    counts = means.rename(lambda text: (o := json.loads(text))["rounds"] * o["iterations"])
    enough, needed = counts.index[counts >= ours.psnr_db], 2 * ours.layers
    if len(enough):
        measured, holds = f"SARA needs at most {enough.min()}", enough.min() >= needed
    else:
        measured = f"SARA is still below it after {counts.index.max()}"
        holds = counts.index.max() >= needed or None
    return Claim(
        "LEFISTA conclusion",
        f"LEFISTA is much faster than SARA: at rate {rate}, SARA needs at least twice as many "
        "iterations to reach its mean PSNR",
        "much faster",
        f"{ours.layers:.0f} layers give {ours.psnr_db:.2f} dB; {measured}",
        holds,
    )


def _wins(cells: pd.DataFrame, column: str) -> int:
    best = cells.loc[cells.groupby(["image", "rate"])[column].idxmax()]
    return int((best.method == "lefista").sum())


def _listed(values: Iterable[float], style: str = ".2f") -> str:
    return " / ".join(format(value, style) for value in values)
