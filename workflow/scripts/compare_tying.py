"""Work out the gain of untied over tied learning at each block size."""

import pandas as pd

from proxfold.base.settings import Settings
from proxfold.paper.gaussian.gain import untied_gain
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import read_all


def main(task: Task[Settings]) -> None:
    rows = [
        untied_gain(Sets.load(sets).settings.problem.block_size, read_all([scores], "sets"))
        for sets, scores in zip(task.paths["sets"], task.paths["scores"], strict=True)
    ]
    pd.DataFrame(rows).to_csv(task.out / "untied_gain.csv", index=False, float_format="%.2f")


run(snakemake, Settings, main)
