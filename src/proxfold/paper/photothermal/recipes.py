"""From the configuration to the settings of each job of case 2 and the specimen."""

import functools
from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any, Literal

from proxfold.core.classical import Classical
from proxfold.learning.architecture import Architecture
from proxfold.paper.baseline import LONGEST_STEP, Baseline
from proxfold.paper.config import Config
from proxfold.paper.footing import ALGORITHM_4, Footing
from proxfold.paper.photothermal.config import Network, Study
from proxfold.paper.photothermal.settings import (
    Label,
    SetsToDraw,
    SpecimenBaselines,
    SpecimensToFilm,
)
from proxfold.photothermal.problem import Problem, Scene
from proxfold.photothermal.recipe import Recipe
from proxfold.photothermal.simulation.specimen import Specimen

TIED, UNTIED = Network(tied=True), Network(tied=False)
FIGURE_8 = (
    Label(figure="8", panel="a", method=TIED.method),
    Label(figure="8", panel="c", method=UNTIED.method),
)
TABLE_ONE = "table1"
"""The name of the network that the panels of Figures 9 and 10 depart from."""

_TABLE_ONE = {"shots": 150, "defect_width_mm": 1, "defect_pnz": 0.01, "absorption": (0, 1)}
_TABLE_ONE |= {"line_width_mm": 0.8, "line_pnz": 0.01, "snr_db": 8, "layers": 6, "columns": 1280}

CaseName = Literal["structured", "uniform"]

# Each network's recipe asks for it.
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


def test_sets(config: Config, name: CaseName) -> SetsToDraw:
    """Return the settings of a problem's test sets."""
    case = config.photothermal.case(name)
    return SetsToDraw(
        name=name,
        problem=problem_of(config, case.scene),
        sets=config.photothermal.test_sets,
        seed=config.seed,
        pattern_seed=case.pattern_seed,
    )


def network_names(config: Config, name: CaseName) -> list[str]:
    """Return the names in the tables of a problem's networks."""
    return [network.method for network in _chosen(config, name)]


def _chosen(config: Config, name: CaseName) -> tuple[Network, ...]:
    return (TIED, UNTIED, *config.photothermal.case(name).networks)


def networks(config: Config, name: CaseName) -> dict[str, Recipe]:
    """Return the recipe of each of a problem's networks, by its name in the tables."""
    return {network.method: recipe_of(config, name, network) for network in _chosen(config, name)}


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


def panels(config: Config, tied: bool) -> dict[str, tuple[Label, Recipe]]:
    """Return Table I's network, and then each panel's of Figure 9 (tied) or 10, by its letter."""
    section, figure = config.photothermal, "9" if tied else "10"
    overrides = section.studies.tied if tied else section.studies.untied
    studies = [
        ("", {}, section.reference(tied)),
        *zip(ascii_lowercase, overrides, section.panels(tied), strict=False),
    ]
    found = {}
    for panel, override, study in studies:
        recipe = study_recipe(config, study, tied)
        change = ", ".join(_changes(override, study.model_dump()))
        label = Label(figure=figure, panel=panel, method=recipe.architecture.method, change=change)
        found[panel or TABLE_ONE] = label, recipe
    return found


def _changes(override: Mapping[str, Any], values: Mapping[str, Any]) -> list[str]:
    """Spell out an override from the validated values, whatever its order and its notation."""
    changes = []
    for key in sorted(override):
        if isinstance(value := values[key], Mapping):
            changes += _changes(override[key], value)
        elif isinstance(value, tuple):
            changes.append(f"{key} = {{{', '.join(f'{item:g}' for item in value)}}}")
        else:
            changes.append(f"{key} = {value:g}" if isinstance(value, float) else f"{key} = {value}")
    return changes


def table_one_columns(config: Config) -> dict[str, Recipe]:
    """Return the recipes behind the figures, by the heading of their column in Table I."""
    columns = {}
    for network, kind, figure in ((TIED, "tied", 9), (UNTIED, "untied", 10)):
        columns[f"Fig. 5 and 8, {kind}"] = recipe_of(config, "structured", network)
        columns[f"Fig. {figure}, {kind}"] = panels(config, network.tied)[TABLE_ONE][1]
    return columns


def paper_bista(config: Config, steps: int) -> Classical:
    """Return Algorithm 1 with the settings of Table I."""
    bista = config.photothermal.bista
    return Classical(method="bista", steps=steps, threshold=bista.threshold, step=2 * bista.gamma)


def solvers(config: Config, name: CaseName, tuned: bool) -> list[Baseline]:
    """Return the paper's BISTA, or else tuned BISTA and tuned non-negative FISTA."""
    section = config.photothermal
    paper = paper_bista(config, section.bista.steps)
    if not tuned:
        # Figure 5 shows the paper's BISTA on every test set of the structured problem.
        limit = None if name == "structured" else section.baselines.test_sets
        return [Baseline(name="bista", solver=paper, test_sets=limit)]
    effort = section.baselines.model_dump(include={"validation_sets", "test_sets"})
    fista = paper.changed({"method": "nonneg_fista", "step": 1})
    return [
        Baseline(name="bista_tuned", solver=paper.changed({"step": LONGEST_STEP}), **effort),
        Baseline(name="nonneg_fista", solver=fista, **effort),
    ]


def specimens(config: Config, count: int | None = None) -> SpecimensToFilm:
    """Return the settings of the specimens that are scored, or of so many others."""
    section = config.photothermal
    return SpecimensToFilm(
        plate=section.plate,
        specimen=section.specimen,
        time_s=peak_time_s(section.specimen, section.plate),
        count=count or (1 if section.thermograms else section.specimens),
        seed=config.seed,
    )


def specimen_solvers(config: Config) -> SpecimenBaselines:
    """Return the settings of the classical solvers in Figure 8."""
    section = config.photothermal
    return SpecimenBaselines(
        problem=problem_of(config, section.structured.scene),
        paper=paper_bista(config, section.bista.specimen_steps),
        tuned_steps=section.baselines.specimen_steps,
        validation=specimens(config, section.baselines.validation_specimens),
    )


def footing(config: Config) -> Footing:
    """Return how near the networks of Figure 5 are to the paper's."""
    section = config.photothermal
    tied, untied = (recipe_of(config, "structured", network) for network in (TIED, UNTIED))
    values = dict(tied.problem.scene) | {"layers": section.layers, "columns": tied.problem.columns}
    schedules = tied.schedule, untied.schedule
    to_the_letter = schedules == (ALGORITHM_4, ALGORITHM_4.changed({"steps": 10_000}))
    altered = [key for key, value in _TABLE_ONE.items() if values[key] != value]
    return Footing.of(to_the_letter and not section.fast_paths, altered)
