"""Score a photothermal problem's networks, layer by layer, on its test sets."""

import numpy as np

from proxfold.base.settings import Settings
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import write_nmse
from proxfold.paper.photothermal.sets import Sets
from proxfold.photothermal.lbista import Lbista


def main(task: Task[Settings]) -> None:
    sets, results, examples = Sets.load(task.input("sets")), [], {}
    for folder in task.paths["models"]:
        lbista = Lbista.load(folder / "model.npz")
        method, depth = lbista.recipe.architecture.method, lbista.recipe.architecture.layers
        errors, examples[method] = sets.score(method, range(1, depth + 1), lbista.layers)
        results += errors
    write_nmse(task.out, sets.settings.name, results)
    np.savez(task.out / "examples.npz", allow_pickle=False, **examples)


run(snakemake, Settings, main)
