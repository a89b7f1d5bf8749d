"""Score the networks of case 1 at one block size, layer by layer."""

import numpy as np

from proxfold.base.settings import Settings
from proxfold.gaussian.lbista import Lbista
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import write_nmse


def main(task: Task[Settings]) -> None:
    sets, results, examples = Sets.load(task.input("sets")), [], {}
    for folder in task.paths["models"]:
        lbista = Lbista.load(folder / "model.npz")
        estimates, method = lbista.layers(sets.draws.data), lbista.recipe.method
        results.append(sets.score(method, range(1, len(estimates) + 1), estimates))
        examples[method] = estimates[-1][0]
    write_nmse(task.out, sets.settings.name, results)
    np.savez(task.out / "examples.npz", allow_pickle=False, **examples)


run(snakemake, Settings, main)
