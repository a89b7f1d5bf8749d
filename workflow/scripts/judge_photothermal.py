"""Check the paper's claims on case 2 and the specimen, and make our own comparisons."""

import pandas as pd

from proxfold.paper.claims import findings_table
from proxfold.paper.footing import Footing
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import read_all
from proxfold.paper.photothermal.authors import against_authors
from proxfold.paper.photothermal.claims import comparisons, convolution_claims, specimen_claims
from proxfold.paper.tables import save_table


def main(job: Job, footing: Footing) -> None:
    scores, specimen = job.input.scores, read_all(job.input.specimen, "specimen")
    sets = read_all(scores, "sets")
    claims = [*convolution_claims(sets), *specimen_claims(specimen)]
    findings_table(claims, footing).to_csv(job.output.findings, index=False)
    save_table(pd.DataFrame(comparisons(sets, specimen)), job.output.comparisons)
    save_table(against_authors(read_all(scores, "nmse")), job.output.authors)


run(snakemake, main)
