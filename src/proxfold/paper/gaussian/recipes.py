"""From the configuration to the settings of each job of case 1."""

from proxfold.core.classical import Classical
from proxfold.gaussian.problem import Problem
from proxfold.gaussian.recipe import Recipe
from proxfold.learning.architecture import Architecture
from proxfold.paper.baseline import LONGEST_STEP, Baseline
from proxfold.paper.config import Config
from proxfold.paper.footing import ALGORITHM_4, Footing
from proxfold.paper.gaussian.settings import SetsToDraw

NETWORKS = ("lbista_tied", "lbista_untied", "alista")

_CASE_ONE = {"blocks": 32, "block_size": 32, "measurements": 128, "pnz": 0.1, "snr_db": 20}
_CASE_ONE |= {"layers": 6, "threshold": 0.1, "bista_steps": 1000}


def problem_of(config: Config, size: int | None = None) -> Problem:
    """Return case 1, at another block size than the configured one if that is given."""
    values = config.gaussian.model_dump(include=set(Problem.model_fields))
    return Problem(**values | {"block_size": size or values["block_size"], "seed": config.seed})


def test_sets(config: Config, size: int) -> SetsToDraw:
    """Return the settings of the test sets at one block size."""
    section, problem = config.gaussian, problem_of(config, size)
    return SetsToDraw(
        name="gaussian", problem=problem, sets=section.test_sets, shown_batch=section.shown_batch
    )


def networks(config: Config, size: int) -> dict[str, Recipe]:
    """Return the recipe of each network at one block size, by its name in the tables."""
    section = config.gaussian
    tied = Recipe(
        problem=problem_of(config, size),
        architecture=Architecture(tied=True, layers=section.layers),
        matrices="conditioned" if section.fast else "paper",
        threshold=section.threshold,
        schedule=section.fast or section.algorithm4,
    )
    recipes = [tied, untied := tied.changed({"architecture": {"tied": False}})]
    if size == section.block_size:
        recipes.append(untied.changed({"matrices": "alista"}))
    return {recipe.method: recipe for recipe in recipes}


def paper_bista(config: Config) -> Classical:
    """Return Algorithm 1 with the paper's settings."""
    section = config.gaussian
    return Classical(method="bista", steps=section.bista_steps, threshold=section.threshold)


def solvers(config: Config) -> list[Baseline]:
    """Return the paper's BISTA, and the solvers that are tuned on validation data."""
    bista, sets = paper_bista(config), config.gaussian.validation_sets
    longest = bista.changed({"step": LONGEST_STEP})
    return [
        Baseline(name="bista", solver=bista),
        Baseline(name="bista_tuned", solver=longest, validation_sets=sets),
        Baseline(name="fista", solver=bista.changed({"method": "fista"}), validation_sets=sets),
    ]


def footing(config: Config) -> Footing:
    """Return how near the configuration is to the paper's experiment."""
    section = config.gaussian
    altered = [key for key, value in _CASE_ONE.items() if getattr(section, key) != value]
    return Footing.of(not section.fast and section.algorithm4 == ALGORITHM_4, altered)
