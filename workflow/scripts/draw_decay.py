"""Draw how the shipped model's results decay with noise and with a wrong diffusivity."""

from proxfold.paper.covnet.figures import decay_figure
from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import read_all
from proxfold.paper.style import save_figure


def main(task: Task[Drawing]) -> None:
    table = read_all(task.paths["scores"], "decay")
    note = f"Covariance network on simulated plates, {table['plates'].max()} a point."
    save_figure(decay_figure(table), task.out, task.settings.preset, note)


run(snakemake, Drawing, main)
