"""Draw Figure 3: reconstructions of case 1, their NMSE and their time."""

from proxfold.paper.gaussian.figures import case_figure
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import read_all, read_examples
from proxfold.paper.nmse_plot import BANDS
from proxfold.paper.style import save_figure


def main(task: Task[Drawing]) -> None:
    sets, scores = Sets.load(task.input("sets")), task.paths["scores"]
    times = read_all(task.paths["times"], "times")
    figure = case_figure(sets, read_examples(scores), read_all(scores, "curves"), times)
    save_figure(figure, task.out, task.settings.preset, f"Simulated data. {BANDS}")


run(snakemake, Drawing, main)
