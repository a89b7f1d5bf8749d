"""Draw Figure 9 or 10: one trained network in each panel."""

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.photothermal.specimen_figures import read_patterns, scores_note, study_figure
from proxfold.paper.photothermal.specimens import Specimens
from proxfold.paper.style import save_figure, use_style

SCALED = "Titles give the paper's batch and Maxiter; the table lbista_table1 shows what was run."


def main(job: Job, style: Style) -> None:
    use_style(style)
    specimens = Specimens.load(job.input.specimens)
    figure = study_figure(specimens, read_patterns([job.input.scores]))
    save_figure(figure, job.output.figure, style, f"{scores_note(specimens)} {SCALED}")


run(snakemake, main)
