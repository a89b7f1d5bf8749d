"""Draw Figure 1: the specimen under the laser array."""

from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.diagrams import setup_diagram
from proxfold.paper.photothermal.settings import Diagram
from proxfold.paper.style import save_figure


def main(task: Task[Diagram]) -> None:
    figure = setup_diagram(task.settings.plate, task.settings.specimen)
    save_figure(figure, task.out, task.settings.preset, "Diagram of the configured specimen.")


run(snakemake, Diagram, main)
