"""Score a photothermal problem's networks, layer by layer, on its test sets."""

from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import write_scores
from proxfold.paper.photothermal.sets import Sets
from proxfold.photothermal.lbista import Lbista


def main(job: Job) -> None:
    sets, scores = Sets.load(job.input.sets), []
    for model in job.input.models:
        lbista = Lbista.load(model)
        method, depth = lbista.recipe.architecture.method, lbista.recipe.architecture.layers
        scores.append(sets.score(method, range(1, depth + 1), lbista.layers))
    write_scores(job.output.scores, sets.settings.name, scores)


run(snakemake, main)
