"""Declares the jobs of case 2 that several products share."""

import functools
from typing import Literal

from proxfold.core.classical import Classical
from proxfold.learning.architecture import Architecture
from proxfold.paper.baseline import LONGEST_STEP, Baseline, Baselines
from proxfold.paper.config import Config
from proxfold.paper.jobs.plan import Job
from proxfold.paper.photothermal.config import Network, Study
from proxfold.paper.photothermal.settings import SetsToDraw
from proxfold.photothermal.problem import Problem, Scene
from proxfold.photothermal.recipe import Recipe
from proxfold.photothermal.simulation.specimen import Specimen

CaseName = Literal["structured", "uniform"]

# Planning asks for it once for each network.
peak_time_s = functools.cache(Specimen.peak_time_s)


def problem_of(config: Config, scene: Scene) -> Problem:
    """Return a scene on the configured plate, at the time of the maximum thermogram."""
    section = config.photothermal
    values = {
        "plate": section.plate,
        "columns": section.specimen.columns,
        "times_s": [peak_time_s(section.specimen, section.plate)],
        "scene": scene,
        "band_limited": section.fast_paths,
    }
    return Problem.parse(values, "configuration: photothermal")


def sets_job(config: Config, name: CaseName) -> Job:
    """Return the job that draws a problem's test sets."""
    case = config.photothermal.case(name)
    settings = SetsToDraw(
        name=name,
        problem=problem_of(config, case.scene),
        sets=config.photothermal.test_sets,
        seed=config.seed,
        pattern_seed=case.pattern_seed,
    )
    return Job("generate_test_sets", name, settings)


def recipe_of(config: Config, name: CaseName, network: Network) -> Recipe:
    """Return the recipe of a network for one of the two problems."""
    section, case = config.photothermal, config.photothermal.case(name)
    fast = case.fast and case.fast.changed(
        {"steps": max(round(case.fast.steps * network.effort), 1)}
    )
    layers = network.layers or section.layers
    return Recipe(
        problem=problem_of(config, case.scene),
        architecture=Architecture(kind=network.kind, tied=network.tied, layers=layers),
        filters=section.filters(case),
        schedule=fast or section.shortening.applied(section.algorithm4.schedule(network.tied)),
        directions=case.directions,
        pixels_per_cell=case.pixels_per_cell,
        seed=config.seed,
    )


def study_recipe(config: Config, study: Study, tied: bool) -> Recipe:
    """Return the recipe of a panel of Figure 9 or 10, which Algorithm 4 trains."""
    section = config.photothermal
    limit = section.studies.tied_gain_limit if tied and section.fast_paths else None
    return Recipe(
        problem=problem_of(config, study.scene),
        architecture=Architecture(tied=tied, layers=study.layers),
        filters=section.filters(section.studies).changed({"gain_limit": limit}),
        schedule=section.shortening.applied(study.schedule),
        directions=section.studies.directions,
        pixels_per_cell=section.studies.pixels_per_cell,
        seed=config.seed,
    )


def training_job(label: str, recipe: Recipe) -> Job:
    """Return the job that trains a recipe and writes ``model.npz``."""
    return Job("train_lbista", f"{label}_{recipe.architecture.method}", recipe)


def paper_bista(config: Config, steps: int) -> Classical:
    """Return Algorithm 1 with the settings of Table I."""
    bista = config.photothermal.bista
    return Classical(method="bista", steps=steps, threshold=bista.threshold, step=2 * bista.gamma)


def baseline_jobs(config: Config, name: CaseName) -> list[Job]:
    """Return the jobs of the paper's BISTA, tuned BISTA and tuned non-negative FISTA."""
    section = config.photothermal
    paper = paper_bista(config, section.bista.steps)
    effort = section.baselines.model_dump(include={"validation_sets", "test_sets"})
    fista = paper.changed({"method": "nonneg_fista", "step": 1})
    tuned = (
        Baseline(name="bista_tuned", solver=paper.changed({"step": LONGEST_STEP}), **effort),
        Baseline(name="nonneg_fista", solver=fista, **effort),
    )
    groups: dict[str, tuple[Baseline, ...]]
    if name == "structured":
        # Figure 5 shows the paper's BISTA on every test set, and need not wait for the tuning.
        groups = {"bista": (Baseline(name="bista", solver=paper),), "tuned": tuned}
    else:
        groups = {
            "all": (Baseline(name="bista", solver=paper, test_sets=effort["test_sets"]), *tuned)
        }
    inputs = {"sets": sets_job(config, name)}
    return [
        Job("solve_test_sets", f"{name}_{label}", Baselines(baselines=group), inputs)
        for label, group in groups.items()
    ]
