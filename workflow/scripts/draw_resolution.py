"""Draw what each method resolves, splits and calls falsely."""

from proxfold.paper.covnet.figures import resolution_figure
from proxfold.paper.jobs.plan import Drawing
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import read_all
from proxfold.paper.style import save_figure


def main(task: Task[Drawing]) -> None:
    table = read_all(task.paths["scores"], "resolution")
    counts = " to ".join(map(str, sorted(set(table["plates"]))))
    note = f"Simulated plates, {counts} a point. Dotted: 90% resolved, 5% split."
    save_figure(resolution_figure(table), task.out, task.settings.preset, note)


run(snakemake, Drawing, main)
