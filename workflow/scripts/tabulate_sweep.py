"""Join the tables of a sweep's points, with a column for each key."""

import json
from typing import Any

import pandas as pd

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.tables import read_cells, save_table


def main(job: Job, points: list[list[tuple[str, Any]]]) -> None:
    tables = []
    for point, file in zip(points, job.input.tables, strict=True):
        keys, rows = {key: _cell(value) for key, value in point}, read_cells(file)
        rows = rows.drop(columns=list(keys), errors="ignore")
        tables.append(pd.DataFrame(keys, index=rows.index).join(rows))
    save_table(pd.concat(tables), job.output.table)


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")


run(snakemake, main)
