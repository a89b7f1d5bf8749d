"""From the configuration to the settings of each job of the ``images`` target."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from proxfold.base.errors import InputError
from proxfold.paper.config import Config
from proxfold.paper.footing import Basis, Footing
from proxfold.paper.images.config import AS_PUBLISHED, METHODS, ImagesConfig, Options
from proxfold.paper.images.photographs import TEST, TRAINING, VALIDATION, photograph_file
from proxfold.paper.images.trials import Purpose, Scoring, Trial

SET11_BLOCK = 33
_ANY_BLOCK = ("ampnet", "ampnet_fast", "tv", "linear_mmse")
_POSTER_SCHEDULE: Options = {"plain": True, "patches": 43_560, "batch": 32, "steps": 27_225}
_POSTER_SCHEDULE |= {"learning_rate": 1e-5}
_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff"}


def image_sets(config: Config) -> list[str]:
    """Return the names of the sets of test images."""
    return ["open", "classic", "set11", "set11_small"] if config.images.classic else ["open"]


def tuning(config: Config, rate: float) -> Scoring:
    """Return the baselines' candidates at one rate, for the validation photographs."""
    images = config.images
    return Scoring(
        trials=_variants(images, images.tuning, [rate], "tuning"),
        block=images.block,
        seed=config.seed,
        names=VALIDATION,
        crop=images.validation_crop,
    )


def scoring(config: Config, image_set: str, rate: float) -> Scoring:
    """Return the trials at one rate on a set of test images."""
    images, shown = config.images, rate == config.images.figure_rate
    methods = _ANY_BLOCK if image_set == "set11_small" else METHODS
    trials = [Trial(method=name, rate=rate, options=images.settings_of(name)) for name in methods]
    if image_set == ("classic" if images.classic else "open"):
        depths = {"lefista": [{"layers": layers} for layers in sorted(images.layers)[:-1]]}
        trials += _variants(images, depths, [rate], "depth")
        trials += _variants(images, images.efforts, [rate] if shown else [], "effort")
    if image_set == "classic":
        published = {method: [options] for method, options in images.as_published.items()}
        trials += _variants(images, published, [rate], "as published")
    sources: dict[str, Options] = {
        "open": {"names": TEST, "crop": images.crop, "kept_rate": rate if shown else None},
        "classic": {"subfolder": "classic"},
        "set11": {"subfolder": "Set11"},
        "set11_small": {"subfolder": "Set11", "block": SET11_BLOCK},
    }
    return Scoring(trials=trials, block=images.block, seed=config.seed).changed(sources[image_set])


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


def footing(config: Config) -> Footing:
    """Return how near the configuration is to the poster's experiment."""
    images = config.images
    schedule = images.models.lefista if images.lefista == "shipped" else images.lefista
    basis: Basis = "converged" if schedule.patience and not schedule.plain else "neither"
    if schedule.model_dump(include=set(_POSTER_SCHEDULE)) == _POSTER_SCHEDULE:
        basis = "paper's schedule"
    differences = {
        "not trained on ImageNet": images.photographs is None or images.lefista == "shipped",
        "other blocks": images.block != 64,
        "other baselines": images.as_published != AS_PUBLISHED,
    }
    altered = "; ".join(text for text, differs in differences.items() if differs)
    return Footing(basis=basis, altered=altered)


def files(names: Iterable[str]) -> list[Path]:
    """Return the installed files of some of the openly licensed photographs."""
    return [photograph_file(name) for name in names]


def training_photographs(images: ImagesConfig) -> list[Path]:
    """Return the package's photographs, or some from all over the configured folder."""
    if images.photographs is None:
        return files(TRAINING)
    found = sorted(
        file
        for file in images.photographs.rglob("[!.]*")
        if file.suffix.lower() in _SUFFIXES and file.is_file()
    )
    if not found:
        raise InputError(f"images.photographs: no PNG, TIFF or JPEG file in {images.photographs}")
    count = min(len(found), images.max_photographs)
    return [found[index * len(found) // count] for index in range(count)]
