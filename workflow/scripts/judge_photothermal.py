"""Judge the paper's claims on case 2 and the specimen, and compare with its authors' networks."""

from proxfold.paper.claims import claims_table
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import read_all
from proxfold.paper.photothermal.authors import against_authors
from proxfold.paper.photothermal.claims import convolution_claims, specimen_claims
from proxfold.paper.tables import save_table


def main(job: Job) -> None:
    scores, specimen = job.input.scores, read_all(job.input.specimen, "specimen")
    claims = [*convolution_claims(read_all(scores, "sets")), *specimen_claims(specimen)]
    save_table(claims_table(claims), job.output.claims)
    save_table(against_authors(read_all(scores, "nmse")), job.output.authors)


run(snakemake, main)
