"""Train one unfolded network for case 1."""

import pandas as pd

from proxfold.gaussian.lbista import Lbista
from proxfold.gaussian.recipe import Recipe
from proxfold.paper.jobs.running import Task, run


def main(task: Task[Recipe]) -> None:
    lbista = Lbista(task.settings)
    history = lbista.train(task.checkpoint)
    lbista.save(task.out / "model.npz")
    pd.DataFrame(history).to_csv(task.out / "history.csv", index=False)


run(snakemake, Recipe, main)
