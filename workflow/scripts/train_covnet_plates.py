"""Train the covariance network that ships in the package."""

from proxfold.paper.history import save_history
from proxfold.paper.jobs.running import Job, run
from proxfold.photothermal.covnet.recipe import PlateRecipe
from proxfold.photothermal.covnet.training import PlateCovnet


def main(job: Job, recipe: PlateRecipe) -> None:
    covnet = PlateCovnet(recipe)
    save_history(covnet.train(job.checkpoint), job.output.history)
    covnet.save(job.output.model)


run(snakemake, main)
