"""Score the tuned classical solvers and the LBISTA networks on simulated plates."""

from pathlib import Path

import pandas as pd

from proxfold.paper.covnet.rivals import tuned_solver
from proxfold.paper.covnet.study import Method, score_trial
from proxfold.paper.covnet.trials import BaselineStudy
from proxfold.paper.jobs.running import Job, run
from proxfold.photothermal.lbista import Lbista


def network(model: Path) -> tuple[str, Method, None]:
    lbista = Lbista.load(model)
    return lbista.recipe.architecture.method, lambda data: (lbista.pattern(data), None), None


def main(job: Job, study: BaselineStudy) -> None:
    tables = []
    solvers = [(str(name), *tuned_solver(study, name)) for name in study.tuning.thresholds]
    for name, method, threshold in (*solvers, *map(network, job.input.models)):
        table = score_trial(study.trial, method, study.seed).assign(threshold=threshold)
        table.insert(0, "method", name)
        tables.append(table)
    pd.concat(tables).to_csv(job.output.scores, index=False)


run(snakemake, main)
