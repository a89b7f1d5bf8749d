"""Train the covariance network for case 1, and score it layer by layer."""

from proxfold.gaussian.covnet import Covnet
from proxfold.gaussian.covnet_recipe import CovnetRecipe
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.history import save_history
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import write_nmse


def main(job: Job, recipe: CovnetRecipe) -> None:
    covnet, sets = Covnet(recipe), Sets.load(job.input.sets)
    save_history(covnet.train(job.checkpoint), job.output.history)
    covnet.file().save(job.output.model)
    layers = range(1, recipe.layers + 1)
    errors = sets.score("covnet", layers, covnet.estimates(sets.draws.data))
    write_nmse(job.output.scores, sets.settings.name, [errors])


run(snakemake, main)
