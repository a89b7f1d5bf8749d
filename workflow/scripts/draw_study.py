"""Draw Figure 9 or 10: one trained network in each panel."""

from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.specimen_figures import read_patterns, scores_note, study_figure
from proxfold.paper.photothermal.specimens import Specimens
from proxfold.paper.style import save_figure


def main(task: Task[Drawing]) -> None:
    specimens = Specimens.load(task.input("specimens"))
    figure = study_figure(specimens, read_patterns(task.paths["scores"]))
    save_figure(figure, task.out, task.settings.preset, scores_note(specimens))


run(snakemake, Drawing, main)
