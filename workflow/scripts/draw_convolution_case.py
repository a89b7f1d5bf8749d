"""Draw Figure 5: case 2, its reconstructions and their NMSE."""

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import read_all, read_examples
from proxfold.paper.nmse_plot import BANDS
from proxfold.paper.photothermal.case_figures import convolution_figure
from proxfold.paper.photothermal.sets import Sets
from proxfold.paper.style import save_figure, use_style


def main(job: Job, style: Style) -> None:
    use_style(style)
    sets, scores = Sets.load(job.input.sets), job.input.scores
    figure = convolution_figure(sets, read_examples(scores), read_all(scores, "curves"))
    save_figure(figure, job.output.figure, style, f"Simulated data. {BANDS}")


run(snakemake, main)
