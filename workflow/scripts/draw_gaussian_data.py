"""Draw Figure 2: the training data of case 1."""

from proxfold.paper.figure_settings import Style
from proxfold.paper.gaussian.figures import data_figure
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.style import save_figure, use_style


def main(job: Job, style: Style) -> None:
    use_style(style)
    figure = data_figure(Sets.load(job.input.sets))
    save_figure(figure, job.output.figure, style, "Simulated data, without units.")


run(snakemake, main)
