"""Draw Figure 8: BISTA against LBISTA on the specimen, and the tuned baselines."""

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.photothermal.specimen_figures import methods_figure, read_patterns, scores_note
from proxfold.paper.photothermal.specimens import Specimens
from proxfold.paper.style import save_figure, use_style


def main(job: Job, style: Style) -> None:
    use_style(style)
    specimens = Specimens.load(job.input.specimens)
    figure = methods_figure(specimens, read_patterns(job.input.scores))
    save_figure(figure, job.output.figure, style, scores_note(specimens))


run(snakemake, main)
