"""Work out the gain of untied over tied learning at each block size."""

import pandas as pd

from proxfold.paper.gaussian.gain import untied_gain
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import read_all
from proxfold.paper.tables import save_table


def main(job: Job, sizes: list[int]) -> None:
    rows = [
        untied_gain(size, read_all([scores], "sets"))
        for size, scores in zip(sizes, job.input.scores, strict=True)
    ]
    save_table(pd.DataFrame(rows), job.output.gain, float_format="%.2f")


run(snakemake, main)
