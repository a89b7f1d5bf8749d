"""Run the classical solvers on the specimens, and score their patterns."""

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.baselines import specimen_baselines
from proxfold.paper.photothermal.settings import SpecimenBaselines
from proxfold.paper.photothermal.specimens import Specimens


def main(task: Task[SpecimenBaselines]) -> None:
    Specimens.load(task.input("specimens")).score(specimen_baselines(task.settings), task.out)


run(snakemake, SpecimenBaselines, main)
