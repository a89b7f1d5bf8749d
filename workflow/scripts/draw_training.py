"""Draw the training and validation loss of each of an experiment's networks."""

import pandas as pd

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.style import save_figure, use_style
from proxfold.paper.training_figure import training_figure


def main(job: Job, titles: list[str], style: Style) -> None:
    use_style(style)
    figure = training_figure(titles, [pd.read_csv(file) for file in job.input.histories])
    note = (
        "Each network's own loss. The training loss is a mean over the steps since the last point."
    )
    save_figure(figure, job.output.figure, style, note)


run(snakemake, main)
