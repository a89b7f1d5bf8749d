"""Score the networks of case 1 at one block size, layer by layer."""

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.base.settings import Settings
from proxfold.gaussian.lbista import Lbista
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import write_scores


def main(task: Task[Settings]) -> None:
    sets, scores = Sets.load(task.input("sets")), []
    for folder in task.paths["models"]:
        lbista = Lbista.load(folder / "model.npz")
        estimates = lbista.layers(sets.draws.data)
        errors = sets.score(lbista.recipe.method, range(1, len(estimates) + 1), estimates)
        scores.append(([errors], estimates[-1][0]))
    write_scores(task.out, sets.settings.name, scores)


run(snakemake, Settings, main)
