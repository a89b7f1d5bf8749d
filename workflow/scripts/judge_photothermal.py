"""Judge the paper's claims on case 2 and the specimen, and compare with its authors' networks."""

from proxfold.base.settings import Settings
from proxfold.paper.claims import write_claims
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import read_all
from proxfold.paper.photothermal.authors import against_authors
from proxfold.paper.photothermal.claims import convolution_claims, specimen_claims


def main(task: Task[Settings]) -> None:
    scores, specimen = task.paths["scores"], read_all(task.paths["specimen"], "specimen")
    write_claims(
        [*convolution_claims(read_all(scores, "sets")), *specimen_claims(specimen)], task.out
    )
    against_authors(read_all(scores, "nmse")).to_csv(task.out / "authors.csv", index=False)


run(snakemake, Settings, main)
