"""Draw Figure 9 or 10: one trained network in each panel."""

from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.specimen_figures import read_patterns, scores_note, study_figure
from proxfold.paper.photothermal.specimens import Specimens
from proxfold.paper.style import save_figure

SCALED = "Titles give the paper's batch and Maxiter; the table lbista_table1 shows what was run."


def main(task: Task[Drawing]) -> None:
    specimens = Specimens.load(task.input("specimens"))
    figure = study_figure(specimens, read_patterns(task.paths["scores"]))
    save_figure(figure, task.out, task.settings.preset, f"{scores_note(specimens)} {SCALED}")


run(snakemake, Drawing, main)
