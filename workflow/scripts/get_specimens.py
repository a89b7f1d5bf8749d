"""Simulate the specimen's maximum thermograms, or take the user's own."""

from proxfold.paper.jobs.running import Task, run
from proxfold.paper.photothermal.settings import SpecimensToFilm
from proxfold.paper.photothermal.specimens import Specimens


def main(task: Task[SpecimensToFilm]) -> None:
    if "file" in task.paths:
        Specimens.read(task.settings, task.input("file")).save(task.out)
    else:
        Specimens.film(task.settings).save(task.out)


run(snakemake, SpecimensToFilm, main)
