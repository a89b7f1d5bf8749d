"""Draw what each method resolves, splits and calls falsely."""

import pandas as pd

from proxfold.paper.covnet.figures import resolution_figure
from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.style import save_figure, use_style


def main(job: Job, style: Style) -> None:
    use_style(style)
    table = pd.read_csv(job.input.table)
    counts = " to ".join(map(str, sorted({table["plates"].min(), table["plates"].max()})))
    note = f"Simulated plates, {counts} a point. Dotted: 90% resolved, 5% split."
    save_figure(resolution_figure(table), job.output.figure, style, note)


run(snakemake, main)
