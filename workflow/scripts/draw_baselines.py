"""Draw every method's NMSE against its steps, beside the tuned baselines."""

from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import read_all
from proxfold.paper.photothermal.case_figures import baselines_figure
from proxfold.paper.style import save_figure


def main(task: Task[Drawing]) -> None:
    figure = baselines_figure(read_all(task.paths["scores"], "curves"))
    note = "Simulated data. Pooled NMSE with its 95% interval."
    save_figure(figure, task.out, task.settings.preset, note)


run(snakemake, Drawing, main)
