"""The jobs of the ``covnet`` target."""

from typing import Any

from proxfold.gaussian.covnet_recipe import CovnetRecipe
from proxfold.paper.config import Config
from proxfold.paper.covnet.config import Case, OtherPlate
from proxfold.paper.covnet.trials import BaselineStudy, Frames, Study, Trial
from proxfold.paper.gaussian import plan as gaussian
from proxfold.paper.jobs.plan import Drawing, Job, Plan
from proxfold.paper.photothermal import jobs
from proxfold.paper.photothermal.config import Network
from proxfold.photothermal.covnet.recipe import CaseRecipe, Shape
from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL


def plan_covnet(config: Config) -> Plan:
    """Return the products of the target."""
    section, drawing = config.covnet, Drawing(preset=config.preset)
    cases: dict[jobs.CaseName, Case | None] = {
        "uniform": section.uniform,
        "structured": section.structured,
    }
    problems = [_case_job(config, name, case) for name, case in cases.items() if case]
    if section.gaussian:
        recipe = CovnetRecipe(
            problem=gaussian.problem_of(config),
            layers=section.gaussian_layers,
            schedule=section.gaussian,
        )
        sets = {"sets": gaussian.sets_job(config)}
        problems.append(Job("train_covnet_gaussian", "gaussian", recipe, sets))
    trials = _study(config)
    study = Job("score_plates", "covnet", trials, {"model": SHIPPED_MODEL})
    resolution = [*(_rivals_job(config, frames) for frames in section.frames), study]
    return Plan(
        figures={
            name: Job(f"draw_{name}", name, drawing, {"scores": scores})
            for name, scores in (("resolution", resolution), ("decay", [study]))
        },
        tables={name: [study] for name in trials.tables}
        | {"resolution": resolution}
        | ({"nmse": problems} if problems else {}),
        models={SHIPPED_MODEL: Job("train_covnet_plates", "shipped", section.shipped)},
    )


def _case_job(config: Config, name: jobs.CaseName, case: Case) -> Job:
    scene = config.photothermal.case(name).scene
    covariance = scene.line_width_mm is not None
    recipe = CaseRecipe(
        problem=jobs.problem_of(config, scene),
        shape=Shape(layers=case.layers, channels=case.channels, covariance=covariance),
        phases=case.phases,
        seed=config.seed,
    )
    return Job("train_covnet_case", name, recipe, {"sets": jobs.sets_job(config, name)})


def _reference(config: Config, frames: Frames) -> Trial:
    """Return the trial on the paper's plate, from which the others depart."""
    section = config.covnet
    values = config.photothermal.specimen.model_dump() | {"gaps_mm": section.gaps_mm}
    trial = {
        "case": "reference",
        "plate": config.photothermal.plate,
        "specimen": values | {"marker": None},
        "frames": frames,
        "plates": section.plates,
        "sound_plates": section.sound_plates,
    }
    return Trial.parse(trial, "configuration: covnet.gaps_mm")


def _study(config: Config) -> Study:
    section = config.covnet
    references = [_reference(config, frames) for frames in section.frames]
    others: list[dict[str, Any]] = [
        {"case": name} | _scaled(references[0], plate)
        for name, plate in section.other_plates.items()
        if plate
    ]
    effort = {"plates": section.decay_plates, "sound_plates": section.decay_plates}
    decays: list[dict[str, Any]] = [
        *({"case": "noise", "specimen": {"snr_db": snr_db}} for snr_db in section.decay_snr_db),
        *({"case": "diffusivity", "diffusivity_factor": by} for by in section.decay_diffusivity),
    ]
    corners = [{"case": name} | changes for name, changes in section.corners.items()]
    tables = {
        "resolution": tuple(references),
        "plates": tuple(trial.changed(other) for other in ({}, *others) for trial in references),
        "corners": tuple(trial.changed(effort | each) for each in corners for trial in references),
        "decay": tuple(trial.changed(effort | each) for each in decays for trial in references),
    }
    return Study(
        tables={name: trials for name, trials in tables.items() if trials}, seed=config.seed
    )


def _scaled(trial: Trial, plate: OtherPlate) -> dict[str, Any]:
    """Return the changes that put a trial's specimen on another plate."""
    old, scale = trial.specimen, plate.thickness_mm / trial.plate.thickness_mm
    lengths = {
        key: [scale * each for each in value] if isinstance(value, tuple) else scale * value
        for key, value in old
        if key.endswith("_mm")
    }
    columns = round(scale * old.columns * trial.plate.pixel_mm / plate.pixel_mm)
    return {
        "plate": plate.model_dump(exclude={"frame_rate_hz"}),
        "specimen": lengths | {"columns": columns, "frame_rate_hz": plate.frame_rate_hz},
    }


def _rivals_job(config: Config, frames: Frames) -> Job:
    rivals, specimen = config.covnet.rivals, config.photothermal.specimen
    trial = _reference(config, frames).changed({"plates": rivals.plates, "sound_plates": 0})
    models = []
    for tied in (True, False) if rivals.lbista else ():
        # Table I, with the specimen's absorption and nearer to its noise.
        scene = {"absorption": specimen.absorption, "snr_db": rivals.lbista_snr_db[frames]}
        times = {"times_s": specimen.times_s.tolist()} if frames == "all" else {}
        recipe = jobs.recipe_of(config, "structured", Network(tied=tied)).changed(
            {"problem": {"scene": scene, **times}}
        )
        models.append(
            jobs.training_job(frames, recipe.model_copy(update={"schedule": rivals.lbista}))
        )
    study = BaselineStudy(trial=trial, tuning=rivals.tuning, seed=config.seed)
    return Job("score_plates_rivals", frames, study, {"models": models})
