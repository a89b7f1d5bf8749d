"""Draw Figure 1: the specimen under the laser array."""

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.photothermal.diagrams import setup_diagram
from proxfold.paper.style import save_figure, use_style
from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.simulation.specimen import Specimen


def main(job: Job, plate: Plate, specimen: Specimen, style: Style) -> None:
    use_style(style)
    figure = setup_diagram(plate, specimen)
    save_figure(figure, job.output.figure, style, "Diagram of the configured specimen.")


run(snakemake, main)
