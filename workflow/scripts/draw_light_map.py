"""Draw a square plate, one of its thermograms, and its maps without and with the light."""

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.light.config import Study
from proxfold.paper.light.figures import map_figure
from proxfold.paper.style import save_figure, use_style


def main(job: Job, study: Study, style: Style) -> None:
    use_style(style)
    square = study.config.square
    side_mm = square.pixels * study.config.square_pixel_mm
    note = f"Simulated plate of {side_mm:g} × {side_mm:g} mm under {square.patterns} patterns."
    save_figure(map_figure(study), job.output.figure, style, note)


run(snakemake, main)
