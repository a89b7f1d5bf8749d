"""The jobs of the ``images`` target."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from proxfold.base.errors import InputError
from proxfold.compressive.methods import MODEL_KINDS, SHIPPED
from proxfold.compressive.schedules import DenoiserTraining, LefistaTraining
from proxfold.paper.config import Config
from proxfold.paper.images.config import METHODS, ImagesConfig, Options
from proxfold.paper.images.downloads import MANIFEST
from proxfold.paper.images.photographs import TEST, TRAINING, VALIDATION, photograph_file
from proxfold.paper.images.trials import Fetching, Purpose, Scoring, Tabulating, Training, Trial
from proxfold.paper.jobs.plan import Drawing, Job, Plan

SET11_BLOCK = 33
_ANY_BLOCK = ("ampnet", "ampnet_fast", "linear_mmse")
_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff"}


def plan_images(config: Config) -> Plan:
    """Return the products of the target."""
    images, seed = config.images, config.seed
    photographs = _training_photographs(images)
    models = {
        kind: SHIPPED[kind] if schedule == "shipped" else _training(schedule, photographs, seed)
        for kind, schedule in (("lefista", images.lefista), ("ampnet", images.ampnet))
    }

    def scoring(label: str, trials: list[Trial], inputs: dict[str, Any], **rest: Any) -> Job:
        settings = Scoring(trials=trials, seed=seed, **{"block": images.block, **rest})
        needed = {MODEL_KINDS[t.method] for t in trials if t.method in MODEL_KINDS}
        return Job("score_images", label, settings, inputs | {k: models[k] for k in sorted(needed)})

    candidates = _variants(images, images.tuning, images.rates, "tuning")
    tuning = scoring(
        "validation",
        candidates,
        {"images": _files(VALIDATION)},
        names=VALIDATION,
        crop=images.validation_crop,
    )
    rows = _rows(images, METHODS)
    depths = {"lefista": [{"layers": layers} for layers in sorted(images.layers)[:-1]]}
    curves = _variants(images, depths, images.rates, "depth")
    curves += _variants(images, images.efforts, [images.figure_rate], "effort")
    scores = {
        "open": scoring(
            "open",
            rows if images.classic else rows + curves,
            {"images": _files(TEST), "tuning": tuning},
            names=TEST,
            crop=images.crop,
            kept_rate=images.figure_rate,
        )
    }
    names = ["images", "image_depth", "image_tuning", "claims", "times"]
    if images.classic:
        names.append("set11")
        folder = Fetching(folder=images.classic_folder and str(images.classic_folder))
        fetched = Job("fetch_images", "classic", folder, {"manifest": MANIFEST})
        inputs, small = {"images": fetched, "tuning": tuning}, _rows(images, _ANY_BLOCK)
        scores["classic"] = scoring("classic", rows + curves, inputs, subfolder="classic")
        scores["set11"] = scoring("set11", rows, inputs, subfolder="Set11")
        scores["set11_small"] = scoring(
            "set11_small", small, {"images": fetched}, subfolder="Set11", block=SET11_BLOCK
        )
    tables = Job(
        "tabulate_images", "all", Tabulating(rate=images.figure_rate), scores | {"tuning": tuning}
    )
    drawing = Drawing(preset=config.preset)
    return Plan(
        figures={
            # The rights to the classic images are unclear, so no figure shows them.
            "lefista_images": Job("draw_images", "open", drawing, {"scores": scores["open"]}),
            "lefista_curves": Job("draw_image_curves", "all", drawing, {"tables": tables}),
        },
        tables={name: [tables] for name in names},
        models={
            SHIPPED[kind]: _training(schedule, _files(TRAINING), seed)
            for kind, schedule in images.models
        },
    )


def _training(schedule: LefistaTraining | DenoiserTraining, files: list[Path], seed: int) -> Job:
    kind = "lefista" if isinstance(schedule, LefistaTraining) else "denoiser"
    settings = Training[Any](schedule=schedule, seed=seed)
    return Job(f"train_{kind}", kind, settings, {"photographs": files})


def _rows(images: ImagesConfig, methods: Iterable[str]) -> list[Trial]:
    return [
        Trial(method=method, rate=rate, options=images.settings_of(method))
        for method in methods
        for rate in images.rates
    ]


def _variants(
    images: ImagesConfig,
    changes: dict[str, list[Options]],
    rates: Sequence[float],
    purpose: Purpose,
) -> list[Trial]:
    return [
        Trial(
            method=method,
            rate=rate,
            options=images.settings_of(method, change),
            purpose=purpose,
            varied=tuple(sorted(change)),
        )
        for method in sorted(changes)
        for rate in rates
        for change in changes[method]
    ]


def _files(names: Iterable[str]) -> list[Path]:
    return [photograph_file(name) for name in names]


def _training_photographs(images: ImagesConfig) -> list[Path]:
    """Return the package's photographs, or some from all over the configured folder."""
    if images.photographs is None:
        return _files(TRAINING)
    found = sorted(
        file
        for file in images.photographs.rglob("[!.]*")
        if file.suffix.lower() in _SUFFIXES and file.is_file()
    )
    if not found:
        raise InputError(f"images.photographs: no PNG, TIFF or JPEG file in {images.photographs}")
    count = min(len(found), images.max_photographs)
    return [found[index * len(found) // count] for index in range(count)]
