"""Turn the scores of all sets of images into tables."""

import pandas as pd

from proxfold.paper.claims import findings_table
from proxfold.paper.footing import Footing
from proxfold.paper.images.poster_claims import (
    comparisons,
    depth_table,
    poster_cells,
    poster_claims,
)
from proxfold.paper.images.tables import effort_curves, images_table, rounded
from proxfold.paper.images.tuning import tuning_table
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.tables import save_table

POSTER_COLUMNS = "image method rate psnr_db published_psnr_db ssim published_ssim seconds".split()  # noqa: SIM905


def main(job: Job, rate: float, footing: Footing) -> None:
    """The curves and the claims rest on the poster's images, or on ours where those are absent."""
    scores = {
        name: pd.concat(map(pd.read_csv, files), ignore_index=True)
        for name, files in vars(job.input).items()
    }
    leading = scores.get("classic", scores["open"])
    curves = effort_curves(leading[leading.rate == rate])
    names = ", ".join(leading.image.unique())
    rounded(curves.assign(rate=rate, images=names)).to_csv(job.output.curves, index=False)
    times = curves[curves.purpose == "table"].assign(
        problem="images", task=f"recover 512 × 512 at rate {rate}"
    )
    tuning = tuning_table(scores["tuning"]).rename(columns={"varied": "settings"})
    save_table(rounded(images_table(scores)), job.output.images)
    save_table(rounded(depth_table(leading)), job.output.depth)
    save_table(rounded(tuning), job.output.tuning)
    save_table(rounded(times[["problem", "method", "task", "seconds"]]), job.output.times)
    save_table(rounded(poster_cells(leading)[POSTER_COLUMNS]), job.output.poster)
    save_table(pd.DataFrame(comparisons(leading)), job.output.comparisons)
    findings_table(poster_claims(leading, rate), footing).to_csv(job.output.findings, index=False)


run(snakemake, main)
