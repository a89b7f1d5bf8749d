"""Score a photothermal problem's networks, layer by layer, on its test sets."""

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.base.settings import Settings
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import write_scores
from proxfold.paper.photothermal.sets import Sets
from proxfold.photothermal.lbista import Lbista


def main(task: Task[Settings]) -> None:
    sets, scores = Sets.load(task.input("sets")), []
    for folder in task.paths["models"]:
        lbista = Lbista.load(folder / "model.npz")
        method, depth = lbista.recipe.architecture.method, lbista.recipe.architecture.layers
        scores.append(sets.score(method, range(1, depth + 1), lbista.layers))
    write_scores(task.out, sets.settings.name, scores)


run(snakemake, Settings, main)
