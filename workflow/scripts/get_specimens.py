"""Simulate the specimen's maximum thermograms, or take the user's own."""

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.photothermal.settings import SpecimensToFilm
from proxfold.paper.photothermal.specimens import Specimens


def main(job: Job, filming: SpecimensToFilm) -> None:
    if job.input.own:
        Specimens.read(filming, job.input.own).save(job.output.specimens)
    else:
        Specimens.film(filming).save(job.output.specimens)


run(snakemake, main)
