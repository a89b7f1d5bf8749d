"""Run the classical solvers on the specimens, and score their patterns."""

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.photothermal.baselines import specimen_baselines
from proxfold.paper.photothermal.settings import SpecimenBaselines
from proxfold.paper.photothermal.specimens import Specimens


def main(job: Job, solvers: SpecimenBaselines) -> None:
    Specimens.load(job.input.specimens).score(specimen_baselines(solvers), job.output.scores)


run(snakemake, main)
