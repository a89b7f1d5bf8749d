"""Join the rows that earlier jobs wrote for one table, and render it."""

import pandas as pd

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.tables import read_cells, save_table


def main(job: Job, name: str = "") -> None:
    """A part is a CSV file, or a folder of scores that holds one with this name."""
    files = [part / f"{name}.csv" if part.is_dir() else part for part in job.input.parts]
    save_table(pd.concat(map(read_cells, files), ignore_index=True), job.output.table)


run(snakemake, main)
