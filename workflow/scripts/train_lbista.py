"""Train one unfolded network for case 2."""

from proxfold.paper.history import save_history
from proxfold.paper.jobs.running import Job, run
from proxfold.photothermal.lbista import Lbista
from proxfold.photothermal.recipe import Recipe


def main(job: Job, recipe: Recipe) -> None:
    lbista = Lbista(recipe)
    save_history(lbista.train(job.checkpoint), job.output.history)
    lbista.save(job.output.model)


run(snakemake, main)
