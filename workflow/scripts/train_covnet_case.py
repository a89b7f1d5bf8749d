"""Train a covariance network for one photothermal problem, and score it layer by layer."""

import pandas as pd

import proxfold.paper.jobs.lean_keras  # noqa: F401
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.nmse import Errors, write_nmse
from proxfold.paper.photothermal.sets import Sets
from proxfold.photothermal.covnet.case import CaseCovnet
from proxfold.photothermal.covnet.recipe import CaseRecipe


def main(task: Task[CaseRecipe]) -> None:
    covnet, scene = CaseCovnet(task.settings), task.settings.problem.scene
    pd.DataFrame(covnet.train(task.checkpoint)).to_csv(task.out / "history.csv", index=False)
    covnet.file().save(task.out / "model.npz")

    sets = Sets.load(task.input("sets"))
    errors = ((covnet.probabilities(sets.modes) - sets.patterns) ** 2).sum(axis=-1)
    layers = range(1, len(errors) + 1)
    results = [Errors("covnet", "pattern", layers, errors, sets.patterns.sum(axis=-1))]
    if scene.line_width_mm is None:
        # Under even light, the map of absorption is every shot's signal.
        sound, black = scene.absorption
        energies = ((sound + (black - sound) * sets.patterns) ** 2).sum(axis=-1)
        results.insert(
            0, Errors("covnet", "signal", layers, (black - sound) ** 2 * errors, energies)
        )
    write_nmse(task.out, sets.settings.name, results)


run(snakemake, CaseRecipe, main)
