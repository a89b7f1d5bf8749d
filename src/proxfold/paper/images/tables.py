"""From the scores of each image to the rows of the tables."""

import pandas as pd

from proxfold.paper.images.published import poster_table

MEASURES = ["psnr_db", "ssim", "blocking_db"]
DECIMALS = {"psnr_db": 2, "ssim": 3, "blocking_db": 2, "seconds": 3, "gain_db": 2}
DECIMALS |= {"published_psnr_db": 2, "published_ssim": 2, "least_gain_db": 2}


def images_table(scores: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Return the scores by image, rate and method, beside the poster's."""
    parts = [
        scores[name].query("purpose == 'table'") for name in ("classic", "open") if name in scores
    ]
    if "set11" in scores:
        parts.append(mean_scores(scores["set11"]).assign(image="set11"))
    keys = ["image", "rate", "method"]
    table = pd.concat(parts)[keys + MEASURES].merge(poster_table(), how="left", on=keys)
    table = table.sort_values(["image", "rate"], kind="stable")
    return table[[*table.columns.drop("blocking_db"), "blocking_db"]]


def mean_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the means over the images, by rate and method."""
    return scores.groupby(["rate", "method"], as_index=False, sort=False)[MEASURES].mean()


def effort_curves(scores: pd.DataFrame) -> pd.DataFrame:
    """Return PSNR against the median time, which leaves out the first image's compiling."""
    groups = scores.groupby(["method", "purpose", "options"], as_index=False, sort=False)
    return groups.agg(psnr_db=("psnr_db", "mean"), seconds=("seconds", "median"))


def rounded(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table with each measure as text, to its own number of decimals."""
    return table.assign(
        **{
            column: table[column].map(f"{{:z.{places}f}}".format, na_action="ignore")
            for column, places in DECIMALS.items()
            if column in table
        }
    )


def with_gains(scores: pd.DataFrame, case: list[str]) -> pd.DataFrame:
    """Add each row's gain over the linear estimate of its case."""
    linear = scores[scores.method == "linear_mmse"].set_index(case).psnr_db
    return scores.assign(gain_db=scores.psnr_db - scores.join(linear, case, rsuffix="_").psnr_db_)


def masks_table(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the means over each case's images, and the worst image's gain."""
    keys = ["scenes", "masks", "rate", "method"]
    scores = scores.assign(image=scores.groupby(keys).cumcount())
    groups = with_gains(scores, [*keys[:3], "image"]).groupby(keys, as_index=False, sort=False)
    return groups.agg(
        chosen=("chosen", lambda names: " ".join(sorted(set(names)))),
        psnr_db=("psnr_db", "mean"),
        gain_db=("gain_db", "mean"),
        least_gain_db=("gain_db", "min"),
    )
