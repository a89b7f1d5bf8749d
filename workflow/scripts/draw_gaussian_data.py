"""Draw Figure 2: the training data of case 1."""

from proxfold.paper.gaussian.figures import data_figure
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.style import save_figure


def main(task: Task[Drawing]) -> None:
    figure = data_figure(Sets.load(task.input("sets")))
    save_figure(figure, task.out, task.settings.preset, "Simulated data, without units.")


run(snakemake, Drawing, main)
