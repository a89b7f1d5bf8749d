"""List every job behind the figures and tables, with what made it and what it cost."""

from pathlib import Path

import pandas as pd

from proxfold.paper.jobs.fingerprint import read_record
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.tables import save_table

NAMES = ["run", "rule", "job", "digest"]
COLUMNS = ["commit", "device", "cpu_s", "peak_memory_mb", "python", "versions"]


def main(job: Job, records: list[Path]) -> None:
    rows = []
    for path in records:
        if record := read_record(path):
            versions = " ".join(f"{name}={number}" for name, number in record["versions"].items())
            names = {"run": "/".join(path.parts[1:-3]), "rule": path.parent.name, "job": path.stem}
            rows.append(record | names | {"versions": versions})
    save_table(pd.DataFrame(rows, columns=[*NAMES, *COLUMNS]), job.output.table)


run(snakemake, main)
