"""Draw Figure 4: the gain of untied over tied learning."""

import pandas as pd

from proxfold.paper.figure_settings import Style
from proxfold.paper.gaussian.figures import gain_figure
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.style import save_figure, use_style


def main(job: Job, style: Style) -> None:
    use_style(style)
    figure = gain_figure(pd.read_csv(job.input.gain))
    save_figure(figure, job.output.figure, style, "Simulated data, paired by test set.")


run(snakemake, main)
