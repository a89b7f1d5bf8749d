"""Score the fit with known light on wide stripes, on squares or on sound plates."""

import pandas as pd

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.light.config import Study
from proxfold.paper.light.lines import LineStudy
from proxfold.paper.light.squares import SquareStudy
from proxfold.paper.tables import save_table


def main(job: Job, study: Study, kind: str) -> None:
    lines, squares = LineStudy(study), SquareStudy(study)
    if kind == "sound":
        rows = [{"light": "scan", **lines.sound()}, {"light": "patterns", **squares.sound()}]
        table = pd.DataFrame(rows).drop(columns="defect_coverage").round(4)
    else:
        table = lines.absorption() if kind == "absorption" else squares.features()
    save_table(table, job.output.table)


run(snakemake, main)
