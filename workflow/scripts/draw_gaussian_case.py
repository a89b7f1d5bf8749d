"""Draw Figure 3: reconstructions of case 1, their NMSE and their time."""

import pandas as pd

from proxfold.paper.figure_settings import Style
from proxfold.paper.gaussian.figures import case_figure
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import read_all, read_examples
from proxfold.paper.nmse_plot import BANDS
from proxfold.paper.style import save_figure, use_style


def main(job: Job, style: Style) -> None:
    use_style(style)
    sets, scores = Sets.load(job.input.sets), job.input.scores
    times = pd.read_csv(job.input.times)
    figure = case_figure(sets, read_examples(scores), read_all(scores, "curves"), times)
    save_figure(figure, job.output.figure, style, f"Simulated data. {BANDS}")


run(snakemake, main)
