"""Run trained networks on the specimens, and score their patterns."""

from collections.abc import Sequence

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.photothermal.settings import Label
from proxfold.paper.photothermal.specimens import Specimens
from proxfold.photothermal.lbista import Lbista


def main(job: Job, labels: Sequence[Label]) -> None:
    networks = (Lbista.load(model).pattern for model in job.input.models)
    methods = zip(labels, networks, strict=True)
    Specimens.load(job.input.specimens).score(methods, job.output.scores)


run(snakemake, main)
