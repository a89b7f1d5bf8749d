"""The jobs of the ``photothermal`` target: Figures 1 and 5 to 10, and Table I."""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any, get_args

from proxfold.paper.config import Config
from proxfold.paper.jobs.plan import Drawing, Inputs, Job, Plan
from proxfold.paper.photothermal import jobs
from proxfold.paper.photothermal.config import Network
from proxfold.paper.photothermal.settings import (
    Diagram,
    Label,
    Labels,
    SpecimenBaselines,
    SpecimensToFilm,
    TableOne,
)

TIED, UNTIED = Network(tied=True), Network(tied=False)


def plan_photothermal(config: Config) -> Plan:
    """Return the products of the target."""
    section, drawing = config.photothermal, Drawing(preset=config.preset)
    scores = [job for name in get_args(jobs.CaseName) for job in _scores(config, name)]
    specimens = _specimens(config)
    figure8, tied, untied = (
        _figure8(config, specimens),
        *(_panels(config, specimens, t) for t in (True, False)),
    )
    on_specimen = [*figure8, tied, untied]

    diagram = Diagram(preset=config.preset, plate=section.plate, specimen=section.specimen)
    figure5: Inputs = {"sets": jobs.sets_job(config, "structured"), "scores": scores[:2]}
    figures: dict[str, tuple[str, Drawing, Inputs]] = {
        "lbista_fig01": ("draw_setup", diagram, {}),
        "lbista_fig05": ("draw_convolution_case", drawing, figure5),
        "lbista_fig06": ("draw_thermograms", drawing, {"specimens": specimens}),
        "lbista_fig07": ("draw_faces", diagram, {}),
        "lbista_fig08": ("draw_specimen", drawing, {"specimens": specimens, "scores": figure8}),
        "lbista_fig09": ("draw_study", drawing, {"specimens": specimens, "scores": tied}),
        "lbista_fig10": ("draw_study", drawing, {"specimens": specimens, "scores": untied}),
        "lbista_baselines": ("draw_baselines", drawing, {"scores": scores}),
    }
    inputs: Inputs = {"scores": scores, "specimen": on_specimen}
    claims = Job("judge_photothermal", "claims", inputs=inputs)
    return Plan(
        figures={name: Job(job[0], name, *job[1:]) for name, job in figures.items()},
        tables={
            "nmse": scores,
            "specimen": on_specimen,
            "lbista_table1": [_table_one(config)],
            "claims": [claims],
            "authors": [claims],
        },
    )


def _scores(config: Config, name: jobs.CaseName) -> list[Job]:
    """Return the jobs that score a problem's networks, the paper's BISTA and the tuned solvers."""
    networks = (TIED, UNTIED, *config.photothermal.case(name).networks)
    models = [jobs.training_job(name, jobs.recipe_of(config, name, n)) for n in networks]
    inputs: Inputs = {"sets": jobs.sets_job(config, name), "models": models}
    return [Job("score_networks", name, inputs=inputs), *jobs.baseline_jobs(config, name)]


def _filming(config: Config, count: int) -> SpecimensToFilm:
    plate, specimen = config.photothermal.plate, config.photothermal.specimen
    time_s = jobs.peak_time_s(specimen, plate)
    return SpecimensToFilm(
        plate=plate, specimen=specimen, time_s=time_s, count=count, seed=config.seed
    )


def _specimens(config: Config) -> Job:
    section = config.photothermal
    if section.thermograms:
        return Job("get_specimens", "measured", _filming(config, 1), {"file": section.thermograms})
    return Job("get_specimens", "simulated", _filming(config, section.specimens))


def _figure8(config: Config, specimens: Job) -> list[Job]:
    """Return the jobs that run the solvers, and Figure 5's networks, on the specimen."""
    section = config.photothermal
    baselines = SpecimenBaselines(
        problem=jobs.problem_of(config, section.structured.scene),
        paper=jobs.paper_bista(config, section.bista.specimen_steps),
        tuned_steps=section.baselines.specimen_steps,
        validation=_filming(config, section.baselines.validation_specimens),
    )
    networks = {
        Label(figure="8", panel=panel, method=network.method): jobs.training_job(
            "structured", jobs.recipe_of(config, "structured", network)
        )
        for panel, network in (("a", TIED), ("c", UNTIED))
    }
    solving = Job("solve_specimens", "baselines", baselines, {"specimens": specimens})
    return [solving, _applying("fig08", networks, specimens)]


def _panels(config: Config, specimens: Job, tied: bool) -> Job:
    """Return the job that scores Table I's network and each panel's, of Figure 9 or 10."""
    section, figure = config.photothermal, "9" if tied else "10"
    overrides = section.studies.tied if tied else section.studies.untied
    studies = [
        ("", {}, section.reference(tied)),
        *zip(ascii_lowercase, overrides, section.panels(tied), strict=False),
    ]
    networks = {}
    for panel, override, study in studies:
        recipe = jobs.study_recipe(config, study, tied)
        change = ", ".join(_changes(override, study.model_dump()))
        label = Label(figure=figure, panel=panel, method=recipe.architecture.method, change=change)
        networks[label] = jobs.training_job(f"fig{figure}{panel}", recipe)
    return _applying(f"fig{figure}", networks, specimens)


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


def _applying(label: str, networks: Mapping[Label, Job], specimens: Job) -> Job:
    inputs: Inputs = {"specimens": specimens, "models": list(networks.values())}
    return Job("apply_networks", label, Labels(labels=tuple(networks)), inputs)


def _table_one(config: Config) -> Job:
    section, recipes = config.photothermal, []
    for network, figure in ((TIED, 9), (UNTIED, 10)):
        kind = "tied" if network.tied else "untied"
        study = jobs.study_recipe(config, section.reference(network.tied), network.tied)
        recipes.append((f"Fig. 5 and 8, {kind}", jobs.recipe_of(config, "structured", network)))
        recipes.append((f"Fig. {figure}, {kind}", study))
    return Job("tabulate_parameters", "table1", TableOne(recipes=tuple(recipes)))
