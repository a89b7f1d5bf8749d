"""Draw Figure 5: case 2, its reconstructions and their NMSE."""

from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import read_all, read_examples
from proxfold.paper.nmse_plot import BANDS
from proxfold.paper.photothermal.case_figures import convolution_figure
from proxfold.paper.photothermal.sets import Sets
from proxfold.paper.style import save_figure


def main(task: Task[Drawing]) -> None:
    sets, scores = Sets.load(task.input("sets")), task.paths["scores"]
    figure = convolution_figure(sets, read_examples(scores), read_all(scores, "curves"))
    save_figure(figure, task.out, task.settings.preset, f"Simulated data. {BANDS}")


run(snakemake, Drawing, main)
