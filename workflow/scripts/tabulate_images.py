"""Turn the scores of all sets of images into tables."""

import pandas as pd

from proxfold.paper.claims import write_claims
from proxfold.paper.images.poster_claims import depth_table, poster_claims
from proxfold.paper.images.published import poster_table, set11_table
from proxfold.paper.images.trials import Tabulating
from proxfold.paper.images.tuning import tuning_table
from proxfold.paper.jobs.running import Task, run

MEASURES = ["psnr_db", "ssim", "blocking_db"]
DECIMALS = {"psnr_db": 2, "ssim": 3, "blocking_db": 2, "seconds": 3}
DECIMALS |= {"published_psnr_db": 2, "published_ssim": 2}


def main(task: Task[Tabulating]) -> None:
    """The curves and the claims rest on the poster's images, or on ours where those are absent."""
    scores = {name: pd.read_csv(task.input(name) / "scores.csv") for name in task.paths}
    leading, rate = scores.get("classic", scores["open"]), task.settings.rate
    curves = _curves(leading[leading.rate == rate])
    tables = {
        "images": _images(scores),
        "image_depth": depth_table(leading),
        "image_tuning": tuning_table(scores["tuning"]).rename(columns={"varied": "settings"}),
        "curves": curves.assign(rate=rate, images=", ".join(leading.image.unique())),
        "times": curves[curves.purpose == "table"].assign(
            problem="images", task=f"recover 512 × 512 at rate {rate}"
        )[["problem", "method", "task", "seconds"]],
    }
    if "set11_small" in scores:
        ours = _means(scores["set11_small"]).assign(source="measured")
        tables["set11"] = pd.concat([ours, set11_table()]).sort_values("rate", kind="stable")
    for name, table in tables.items():
        _rounded(table).to_csv(task.out / f"{name}.csv", index=False)
    write_claims(poster_claims(leading, rate), task.out)


def _images(scores: dict[str, pd.DataFrame]) -> pd.DataFrame:
    parts = [
        scores[name].query("purpose == 'table'") for name in ("classic", "open") if name in scores
    ]
    if "set11" in scores:
        parts.append(_means(scores["set11"]).assign(image="set11"))
    keys = ["image", "rate", "method"]
    table = pd.concat(parts)[keys + MEASURES].merge(poster_table(), how="left", on=keys)
    table = table.sort_values(["image", "rate"], kind="stable")
    return table[[*table.columns.drop("blocking_db"), "blocking_db"]]


def _means(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.groupby(["rate", "method"], as_index=False, sort=False)[MEASURES].mean()


def _curves(scores: pd.DataFrame) -> pd.DataFrame:
    """The median time leaves out what the first image pays for compiling."""
    groups = scores.groupby(["method", "purpose", "options"], as_index=False, sort=False)
    return groups.agg(psnr_db=("psnr_db", "mean"), seconds=("seconds", "median"))


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(
        **{
            column: table[column].map(f"{{:z.{places}f}}".format, na_action="ignore")
            for column, places in DECIMALS.items()
            if column in table
        }
    )


run(snakemake, Tabulating, main)
