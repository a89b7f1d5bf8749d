"""Time BISTA and tied LBISTA on one data set of case 1, at each block size."""

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.core.classical import Classical
from proxfold.paper.gaussian.timing import reconstruction_times
from proxfold.paper.jobs.running import Task, run


def main(task: Task[Classical]) -> None:
    models = [folder / "model.npz" for folder in task.paths["models"]]
    times = reconstruction_times(task.settings, models)
    times.to_csv(task.out / "times.csv", index=False, float_format="%.3g")


run(snakemake, Classical, main)
