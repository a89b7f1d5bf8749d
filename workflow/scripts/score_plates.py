"""Score the shipped covariance network on simulated plates."""

import functools

import pandas as pd

from proxfold.learning.model_file import ModelFile
from proxfold.paper.covnet.study import PATTERN_COLUMNS, score_trial
from proxfold.paper.covnet.trials import Study, Trial
from proxfold.paper.jobs.running import Job, run
from proxfold.photothermal.covnet.model import Covnet


def main(job: Job, study: Study) -> None:
    covnet = Covnet(ModelFile.load(job.input.model))

    @functools.cache
    def rows(trial: Trial) -> pd.DataFrame:
        scores = score_trial(trial, lambda data: covnet([data])[0][:2], study.seed)
        scores.insert(0, "diffusivity_factor", trial.diffusivity_factor)
        scores.insert(0, "snr_db", trial.specimen.snr_db)
        scores.insert(0, "case", trial.case)
        return scores

    job.output.scores.mkdir()
    for name, trials in study.tables.items():
        table = pd.concat(map(rows, trials))
        if name == "resolution":
            table = table.assign(method="covnet")[["method", *PATTERN_COLUMNS]]
        table.to_csv(job.output.scores / f"{name}.csv", index=False)


run(snakemake, main)
