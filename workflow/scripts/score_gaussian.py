"""Score the networks of case 1 at one block size, layer by layer."""

from proxfold.gaussian.lbista import Lbista
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import write_scores


def main(job: Job) -> None:
    sets, scores = Sets.load(job.input.sets), []
    for model in job.input.models:
        lbista = Lbista.load(model)
        estimates = lbista.layers(sets.draws.data)
        errors = sets.score(lbista.recipe.method, range(1, len(estimates) + 1), estimates)
        scores.append(([errors], estimates[-1][0]))
    write_scores(job.output.scores, sets.settings.name, scores)


run(snakemake, main)
