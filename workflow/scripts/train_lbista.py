"""Train one unfolded network for case 2."""

import pandas as pd

from proxfold.paper.jobs.running import Task, run
from proxfold.photothermal.lbista import Lbista
from proxfold.photothermal.recipe import Recipe


def main(task: Task[Recipe]) -> None:
    lbista = Lbista(task.settings)
    history = lbista.train(task.checkpoint)
    lbista.save(task.out / "model.npz")
    pd.DataFrame(history).to_csv(task.out / "history.csv", index=False)


run(snakemake, Recipe, main)
