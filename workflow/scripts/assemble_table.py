"""Join the rows that earlier jobs wrote for one table, and render it."""

import pandas as pd

from proxfold.paper.jobs.publishing import Table
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.tables import save_table


def main(task: Task[Table]) -> None:
    """Read cells as text, so that each job's rounding stands."""
    files = [folder / f"{task.settings.name}.csv" for folder in task.paths["parts"]]
    parts = [pd.read_csv(file, dtype=str, keep_default_na=False) for file in files]
    save_table(pd.concat(parts, ignore_index=True).fillna(""), task.out)


run(snakemake, Table, main)
