"""Draw Figure 6: the specimen's maximum thermograms."""

from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.specimen_figures import thermograms_figure
from proxfold.paper.photothermal.specimens import Specimens
from proxfold.paper.style import save_figure


def main(task: Task[Drawing]) -> None:
    specimens = Specimens.load(task.input("specimens"))
    note = f"{specimens.origin.capitalize()} specimen."
    save_figure(thermograms_figure(specimens), task.out, task.settings.preset, note)


run(snakemake, Drawing, main)
