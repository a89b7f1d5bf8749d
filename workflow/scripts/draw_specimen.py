"""Draw Figure 8: BISTA against LBISTA on the specimen, and the tuned baselines."""

from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.specimen_figures import methods_figure, read_patterns, scores_note
from proxfold.paper.photothermal.specimens import Specimens
from proxfold.paper.style import save_figure


def main(task: Task[Drawing]) -> None:
    specimens = Specimens.load(task.input("specimens"))
    figure = methods_figure(specimens, read_patterns(task.paths["scores"]))
    save_figure(figure, task.out, task.settings.preset, scores_note(specimens))


run(snakemake, Drawing, main)
