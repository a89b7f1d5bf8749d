"""Set our results on Set11, with blocks of 33 × 33 pixels, beside published ones."""

import pandas as pd

from proxfold.paper.images.published import set11_table
from proxfold.paper.images.tables import mean_scores, rounded
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.tables import save_table


def main(job: Job) -> None:
    ours = mean_scores(pd.concat(map(pd.read_csv, job.input.scores))).assign(source="measured")
    table = pd.concat([ours, set11_table()]).sort_values("rate", kind="stable")
    save_table(rounded(table), job.output.table)


run(snakemake, main)
