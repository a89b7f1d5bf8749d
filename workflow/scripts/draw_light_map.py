"""Draw a square plate, one of its thermograms, and its maps without and with the light."""

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.light.config import Study
from proxfold.paper.light.figures import map_figure
from proxfold.paper.style import save_figure, use_style


def main(job: Job, study: Study, style: Style) -> None:
    use_style(style)
    note = f"Simulated plate under {study.config.square.patterns} projected patterns."
    save_figure(map_figure(study), job.output.figure, style, note)


run(snakemake, main)
