"""Check the paper's claims on case 1, and compare its networks with tuned solvers."""

import pandas as pd

from proxfold.paper.claims import findings_table
from proxfold.paper.footing import Footing
from proxfold.paper.gaussian.claims import comparisons, gain_claims, nmse_claims, speed_claim
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import read_all
from proxfold.paper.tables import save_table


def main(job: Job, footing: Footing) -> None:
    scores = job.input.scores
    sets = read_all(scores, "sets")
    claims = [
        *nmse_claims(sets, read_all(scores, "curves")),
        speed_claim(pd.read_csv(job.input.times)),
        *gain_claims(pd.read_csv(job.input.gain)),
    ]
    findings_table(claims, footing).to_csv(job.output.findings, index=False)
    save_table(pd.DataFrame(comparisons(sets)), job.output.comparisons)


run(snakemake, main)
