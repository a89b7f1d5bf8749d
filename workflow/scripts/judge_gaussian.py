"""Judge the paper's claims on case 1."""

import pandas as pd

from proxfold.paper.claims import claims_table
from proxfold.paper.gaussian.claims import gain_claims, nmse_claims, speed_claim
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import read_all
from proxfold.paper.tables import save_table


def main(job: Job) -> None:
    scores = job.input.scores
    claims = [
        *nmse_claims(read_all(scores, "sets"), read_all(scores, "curves")),
        speed_claim(pd.read_csv(job.input.times)),
        *gain_claims(pd.read_csv(job.input.gain)),
    ]
    save_table(claims_table(claims), job.output.claims)


run(snakemake, main)
