"""Draw a sweep's results against its first key, with intervals."""

import pandas as pd

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.style import save_figure, use_style
from proxfold.paper.sweeps.figure import sweep_figure


def main(job: Job, swept: list[str], value: str | None, style: Style) -> None:
    use_style(style)
    figure, note = sweep_figure(pd.read_csv(job.input.table), swept, value)
    save_figure(figure, job.output.figure, style, note)


run(snakemake, main)
