"""Train a covariance network for one photothermal problem, and score it layer by layer."""

from proxfold.paper.history import save_history
from proxfold.paper.jobs.running import Job, run
from proxfold.paper.nmse import Errors, write_nmse
from proxfold.paper.photothermal.sets import Sets
from proxfold.photothermal.covnet.case import CaseCovnet
from proxfold.photothermal.covnet.recipe import CaseRecipe


def main(job: Job, recipe: CaseRecipe) -> None:
    covnet, scene = CaseCovnet(recipe), recipe.problem.scene
    save_history(covnet.train(job.checkpoint), job.output.history)
    covnet.file().save(job.output.model)

    sets = Sets.load(job.input.sets)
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
    write_nmse(job.output.scores, sets.settings.name, results)


run(snakemake, main)
