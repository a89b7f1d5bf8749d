"""Draw how the shipped model's results decay with noise and with a wrong diffusivity."""

import pandas as pd

from proxfold.paper.covnet.figures import decay_figure
from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.style import save_figure, use_style


def main(job: Job, style: Style) -> None:
    use_style(style)
    table = pd.read_csv(job.input.table)
    note = f"Covariance network on simulated plates, {table['plates'].max()} a point."
    save_figure(decay_figure(table), job.output.figure, style, note)


run(snakemake, main)
