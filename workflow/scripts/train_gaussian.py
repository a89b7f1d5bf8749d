"""Train one unfolded network for case 1."""

from proxfold.gaussian.lbista import Lbista
from proxfold.gaussian.recipe import Recipe
from proxfold.paper.history import save_history
from proxfold.paper.jobs.running import Job, run


def main(job: Job, recipe: Recipe) -> None:
    lbista = Lbista(recipe)
    save_history(lbista.train(job.checkpoint), job.output.history)
    lbista.save(job.output.model)


run(snakemake, main)
