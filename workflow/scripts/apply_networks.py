"""Run trained networks on the specimens, and score their patterns."""

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.settings import Labels
from proxfold.paper.photothermal.specimens import Specimens
from proxfold.photothermal.lbista import Lbista


def main(task: Task[Labels]) -> None:
    networks = (Lbista.load(folder / "model.npz").pattern for folder in task.paths["models"])
    methods = zip(task.settings.labels, networks, strict=True)
    Specimens.load(task.input("specimens")).score(methods, task.out)


run(snakemake, Labels, main)
