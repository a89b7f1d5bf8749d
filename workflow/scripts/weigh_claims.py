"""Turn the findings of an experiment's runs into verdicts."""

import pandas as pd

from proxfold.paper.claims import claims_table
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.tables import save_table


def main(job: Job) -> None:
    longer = pd.read_csv(job.input.longer[0]) if job.input.longer else None
    save_table(claims_table([*map(pd.read_csv, job.input.seeds)], longer), job.output.claims)


run(snakemake, main)
