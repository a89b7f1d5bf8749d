"""The jobs of the ``gaussian`` target: Figures 2, 3 and 4."""

from proxfold.core.classical import Classical
from proxfold.gaussian.problem import Problem
from proxfold.gaussian.recipe import Recipe
from proxfold.learning.architecture import Architecture
from proxfold.paper.baseline import LONGEST_STEP, Baseline, Baselines
from proxfold.paper.config import Config
from proxfold.paper.gaussian.settings import SetsToDraw
from proxfold.paper.jobs.plan import Drawing, Inputs, Job, Plan


def plan_gaussian(config: Config) -> Plan:
    """Return the products of the target."""
    section, drawing = config.gaussian, Drawing(preset=config.preset)
    sizes, sets = sorted(set(section.compared_block_sizes)), sets_job(config)
    bista = Classical(method="bista", steps=section.bista_steps, threshold=section.threshold)
    scores = [_scores(config, section.block_size), _baselines(config, bista)]
    tied = [_training(config, size, tied=True) for size in sizes]
    times = Job("time_gaussian", "times", bista, {"models": tied})
    by_size: Inputs = {
        "sets": [sets_job(config, size) for size in sizes],
        "scores": [_scores(config, size) for size in sizes],
    }
    gain = Job("compare_tying", "gain", inputs=by_size)
    results: Inputs = {"scores": scores, "times": times}
    return Plan(
        figures={
            "lbista_fig02": Job("draw_gaussian_data", "lbista_fig02", drawing, {"sets": sets}),
            "lbista_fig03": Job(
                "draw_gaussian_case", "lbista_fig03", drawing, {"sets": sets, **results}
            ),
            "lbista_fig04": Job("draw_untied_gain", "lbista_fig04", drawing, {"gain": gain}),
        },
        tables={
            "nmse": scores,
            "untied_gain": [gain],
            "times": [times],
            "claims": [Job("judge_gaussian", "claims", inputs={"gain": gain, **results})],
        },
    )


def problem_of(config: Config, size: int | None = None) -> Problem:
    """Return case 1, at another block size than the configured one if that is given."""
    values = config.gaussian.model_dump(include=set(Problem.model_fields))
    return Problem(**values | {"block_size": size or values["block_size"], "seed": config.seed})


def sets_job(config: Config, size: int | None = None) -> Job:
    """Return the job that draws the test sets."""
    section, problem = config.gaussian, problem_of(config, size)
    settings = SetsToDraw(
        name="gaussian", problem=problem, sets=section.test_sets, shown_batch=section.shown_batch
    )
    return Job("generate_gaussian", f"size{problem.block_size}", settings)


def _training(config: Config, size: int, tied: bool, alista: bool = False) -> Job:
    section = config.gaussian
    recipe = Recipe(
        problem=problem_of(config, size),
        architecture=Architecture(tied=tied, layers=section.layers),
        matrices="alista" if alista else "conditioned" if section.fast else "paper",
        threshold=section.threshold,
        schedule=section.fast or section.algorithm4,
    )
    return Job("train_gaussian", f"size{size}_{recipe.method}", recipe)


def _scores(config: Config, size: int) -> Job:
    models = [_training(config, size, tied) for tied in (True, False)]
    if size == config.gaussian.block_size:
        models.append(_training(config, size, tied=False, alista=True))
    return Job(
        "score_gaussian", f"size{size}", inputs={"sets": sets_job(config, size), "models": models}
    )


def _baselines(config: Config, bista: Classical) -> Job:
    sets = config.gaussian.validation_sets
    baselines = (
        Baseline(name="bista", solver=bista),
        Baseline(
            name="bista_tuned", solver=bista.changed({"step": LONGEST_STEP}), validation_sets=sets
        ),
        Baseline(name="fista", solver=bista.changed({"method": "fista"}), validation_sets=sets),
    )
    return Job(
        "solve_gaussian", "baselines", Baselines(baselines=baselines), {"sets": sets_job(config)}
    )
