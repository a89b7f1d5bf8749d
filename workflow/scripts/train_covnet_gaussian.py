"""Train the covariance network for case 1, and score it layer by layer."""

import pandas as pd

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.gaussian.covnet import Covnet
from proxfold.gaussian.covnet_recipe import CovnetRecipe
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import write_nmse


def main(task: Task[CovnetRecipe]) -> None:
    covnet, sets = Covnet(task.settings), Sets.load(task.input("sets"))
    pd.DataFrame(covnet.train(task.checkpoint)).to_csv(task.out / "history.csv", index=False)
    covnet.file().save(task.out / "model.npz")
    layers = range(1, task.settings.layers + 1)
    errors = sets.score("covnet", layers, covnet.estimates(sets.draws.data))
    write_nmse(task.out, sets.settings.name, [errors])


run(snakemake, CovnetRecipe, main)
