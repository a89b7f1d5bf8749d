"""From a measurement to the pattern of absorption, by any method."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args

import numpy as np

from proxfold.base.errors import InputError
from proxfold.core.classical import ClassicalName
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal.compatibility import check_blur
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.recipe import MODEL_KIND, Recipe

DEFAULT_METHOD = "nonneg_fista"


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """What a method makes of a measurement.

    Attributes:
        method: The name of the method that ran.
        positions_mm: The centre of each pixel.
        pattern: Absorbed heat, averaged over the shots and scaled to a largest value of 1.
    """

    method: str
    positions_mm: np.ndarray
    pattern: np.ndarray


def reconstruct(
    measurement: Measurement, method: str | None = None, model: str | Path | None = None
) -> Reconstruction:
    """Reconstruct with a classical method, which tunes itself, or with a trained model's file."""
    # TensorFlow takes seconds to load, so each branch imports it only after its checks.
    method = method and method.lower()
    if model is not None:
        file = ModelFile.load(model, MODEL_KIND)
        recipe = Recipe.parse(file.settings, file.source)
        if method not in (None, recipe.architecture.method):
            raise InputError(f"{model}: holds a {recipe.architecture.method} model, not {method}")
        check_blur(recipe.problem, measurement, file.source)
        from proxfold.photothermal.lbista import Lbista

        method = recipe.architecture.method
        pattern = Lbista.load(file).measure(measurement).mean(axis=0)
    else:
        method = method or DEFAULT_METHOD
        if method not in get_args(ClassicalName):
            raise InputError(
                f"method {method!r} is not one of {', '.join(get_args(ClassicalName))}; "
                "a learned method needs its model file"
            )
        from proxfold.photothermal.self_tuned import smoothed_pattern, solve

        pattern = smoothed_pattern(measurement, solve(measurement, cast(ClassicalName, method)))
    return Reconstruction(method, measurement.positions_mm, pattern / (np.abs(pattern).max() or 1))
