"""Score a user's networks on the test set, layer by layer."""

from proxfold.learning.any_operator.network import load
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import write_nmse
from proxfold.paper.problems.sets import Sets


def main(job: Job, problem: str, kinds: list[str]) -> None:
    sets, results = Sets.load(job.input.sets), []
    for kind, model in zip(kinds, job.input.models, strict=True):
        estimates = load(model, sets.matrix).estimates(sets.test.data)
        results.append(sets.score(kind, range(1, len(estimates) + 1), estimates))
    write_nmse(job.output.scores, problem, results)


run(snakemake, main)
