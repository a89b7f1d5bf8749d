"""List every job behind the figures and tables, with what made it and what it cost."""

import json

import pandas as pd

from proxfold.base.settings import Settings
from proxfold.paper.jobs.running import Task, run

COLUMNS = ["rule", "job", "commit", "device", "cpu_s", "peak_memory_mb", "python", "versions"]


def main(task: Task[Settings]) -> None:
    rows = []
    for folder in sorted(set(task.paths["jobs"])):
        record = json.loads((folder / "job.json").read_text())
        versions = " ".join(f"{name}={number}" for name, number in record["versions"].items())
        rows.append(record | {"rule": folder.parent.name, "job": folder.name, "versions": versions})
    pd.DataFrame(rows)[COLUMNS].to_csv(task.out / "record.csv", index=False)


run(snakemake, Settings, main)
