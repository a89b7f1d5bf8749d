"""Draw every method's NMSE against its steps, beside the tuned baselines."""

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import read_all
from proxfold.paper.photothermal.case_figures import baselines_figure
from proxfold.paper.style import save_figure, use_style


def main(job: Job, style: Style) -> None:
    use_style(style)
    figure = baselines_figure(read_all(job.input.scores, "curves"))
    note = "Simulated data. Pooled NMSE with its 95% interval."
    save_figure(figure, job.output.figure, style, note)


run(snakemake, main)
