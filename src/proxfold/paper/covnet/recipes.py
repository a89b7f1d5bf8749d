"""From the configuration to the settings of each job of the ``covnet`` target."""

from typing import Any

from proxfold.gaussian.covnet_recipe import CovnetRecipe
from proxfold.paper.config import Config
from proxfold.paper.covnet.config import OtherPlate
from proxfold.paper.covnet.trials import BaselineStudy, Frames, Study, Trial
from proxfold.paper.gaussian import recipes as gaussian
from proxfold.paper.photothermal import recipes as photothermal
from proxfold.paper.photothermal.config import Network
from proxfold.photothermal.covnet.recipe import CaseRecipe, Shape
from proxfold.photothermal.recipe import Recipe


def problems(config: Config) -> list[str]:
    """Return the paper's problems for which a covariance network is trained."""
    return [name for name in ("uniform", "structured", "gaussian") if getattr(config.covnet, name)]


def gaussian_recipe(config: Config) -> CovnetRecipe:
    """Return the recipe of the network for case 1."""
    section, problem = config.covnet, gaussian.problem_of(config)
    values = {"problem": problem, "layers": section.gaussian_layers, "schedule": section.gaussian}
    return CovnetRecipe.parse(values, "configuration: covnet.gaussian")


def case_recipe(config: Config, name: photothermal.CaseName) -> CaseRecipe:
    """Return the recipe of the network for a photothermal problem."""
    scene, case = config.photothermal.case(name).scene, getattr(config.covnet, name)
    covariance = scene.line_width_mm is not None
    return CaseRecipe(
        problem=photothermal.problem_of(config, scene),
        shape=Shape(layers=case.layers, channels=case.channels, covariance=covariance),
        phases=case.phases,
        seed=config.seed,
    )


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


def study(config: Config) -> Study:
    """Return the shipped model's trials, by the table that they go into."""
    section = config.covnet
    references = [_reference(config, frames) for frames in section.frames]
    few = min(section.other_plates_each, section.plates)
    others: list[dict[str, Any]] = [
        {"case": name, "plates": few, "sound_plates": few} | _scaled(references[0], plate)
        for name, plate in section.other_plates.items()
        if plate
    ]
    effort = {"plates": section.decay_plates, "sound_plates": -(-section.decay_plates // 4)}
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


def rival_study(config: Config, frames: Frames) -> BaselineStudy:
    """Return the trial of the other methods."""
    rivals = config.covnet.rivals
    trial = _reference(config, frames).changed({"plates": rivals.plates, "sound_plates": 0})
    return BaselineStudy(trial=trial, tuning=rivals.tuning, seed=config.seed)


def rival_networks(config: Config, frames: Frames) -> dict[str, Recipe]:
    """Return Table I's networks, with the specimen's absorption and nearer to its noise."""
    rivals, specimen = config.covnet.rivals, config.photothermal.specimen
    scene = {"absorption": specimen.absorption, "snr_db": rivals.lbista_snr_db[frames]}
    times = {"times_s": specimen.times_s.tolist()} if frames == "all" else {}
    return {
        network.method: photothermal.recipe_of(config, "structured", network)
        .changed({"problem": {"scene": scene, **times}})
        .model_copy(update={"schedule": rivals.lbista})
        for network in (Network(tied=True), Network(tied=False))
        if rivals.lbista
    }
