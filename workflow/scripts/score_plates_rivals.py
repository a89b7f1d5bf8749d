"""Score the tuned classical solvers and the LBISTA networks on simulated plates."""

from pathlib import Path

import pandas as pd

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.paper.covnet.rivals import tuned_solver
from proxfold.paper.covnet.study import Method, score_trial
from proxfold.paper.covnet.trials import BaselineStudy
from proxfold.paper.jobs.running import Task, run
from proxfold.photothermal.lbista import Lbista


def network(folder: Path) -> tuple[str, Method, None]:
    lbista = Lbista.load(folder / "model.npz")
    return lbista.recipe.architecture.method, lambda data: (lbista.pattern(data), None), None


def main(task: Task[BaselineStudy]) -> None:
    study, tables = task.settings, []
    solvers = [(str(name), *tuned_solver(study, name)) for name in study.tuning.thresholds]
    for name, method, threshold in (*solvers, *map(network, task.paths.get("models", []))):
        table = score_trial(study.trial, method, study.seed).assign(threshold=threshold)
        table.insert(0, "method", name)
        tables.append(table)
    pd.concat(tables).to_csv(task.out / "resolution.csv", index=False)


run(snakemake, BaselineStudy, main)
