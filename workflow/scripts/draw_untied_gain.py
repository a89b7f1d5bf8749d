"""Draw Figure 4: the gain of untied over tied learning."""

from proxfold.paper.gaussian.figures import gain_figure
from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import read_all
from proxfold.paper.style import save_figure


def main(task: Task[Drawing]) -> None:
    figure = gain_figure(read_all(task.paths["gain"], "untied_gain"))
    save_figure(figure, task.out, task.settings.preset, "Simulated data, paired by test set.")


run(snakemake, Drawing, main)
