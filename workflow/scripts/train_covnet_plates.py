"""Train the covariance network that ships in the package."""

from proxfold.paper.jobs.running import Job, run
from proxfold.photothermal.covnet.recipe import PlateRecipe
from proxfold.photothermal.covnet.training import train_for_plates


def main(job: Job, recipe: PlateRecipe) -> None:
    train_for_plates(recipe, checkpoint=job.checkpoint).save(job.output.model)


run(snakemake, main)
