"""Draw Figure 6: the specimen's maximum thermograms."""

from proxfold.paper.figure_settings import Style
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.photothermal.specimen_figures import thermograms_figure
from proxfold.paper.photothermal.specimens import Specimens
from proxfold.paper.style import save_figure, use_style


def main(job: Job, style: Style) -> None:
    use_style(style)
    specimens = Specimens.load(job.input.specimens)
    note = f"{specimens.origin.capitalize()} specimen."
    save_figure(thermograms_figure(specimens), job.output.figure, style, note)


run(snakemake, main)
