"""Draw Figure 7: the specimen's two faces."""

from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.diagrams import faces_diagram
from proxfold.paper.photothermal.settings import Diagram
from proxfold.paper.style import save_figure


def main(task: Task[Diagram]) -> None:
    figure = faces_diagram(task.settings.plate, task.settings.specimen)
    save_figure(figure, task.out, task.settings.preset, "Diagram of the configured specimen.")


run(snakemake, Diagram, main)
