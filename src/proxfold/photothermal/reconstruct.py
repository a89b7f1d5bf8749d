"""From a measurement to the pattern of absorption and the defects in it, by any method."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast, get_args

import numpy as np
from scipy import fft

from proxfold.base.errors import InputError
from proxfold.core.classical import ClassicalName
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal import recipe as lbista_recipe
from proxfold.photothermal.calls import DEFAULT_CONTRAST, Calls
from proxfold.photothermal.covnet.model import Covnet
from proxfold.photothermal.covnet.recipe import MODEL_KIND
from proxfold.photothermal.covnet.scope import MIN_CONTRAST, Regime
from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL
from proxfold.photothermal.lbista.compatibility import check_blur
from proxfold.photothermal.measurement import Measurement

DEFAULT_METHOD = "covnet"
FALLBACK_METHOD: ClassicalName = "nonneg_fista"
# Its time grows with the shots, and a pattern without calls is not worth minutes.
_FALLBACK_SHOTS = 200


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """What a method makes of a measurement.

    Attributes:
        method: The name of the method that ran.
        positions_mm: The centre of each pixel.
        pattern: From covnet, the probability of a defect. From the others, the absorbed heat,
            averaged over the shots and scaled to a largest value of 1.
        residual: The rms of what the estimated heat leaves of the data's band, over the noise.
            About 1 or less if the model fits.
        calls: The defects and the stretches not inspected, or None.
        no_calls: If there are no calls, one line that says why and what to do.
        absorption: From covnet, at each pixel: 1 on sound metal, and NaN where no light fell.
        bands: The same for each band of rows. A band that is too noisy has a pattern of NaN.
    """

    method: str
    positions_mm: np.ndarray
    pattern: np.ndarray
    residual: float
    calls: Calls | None = None
    no_calls: str | None = None
    bands: tuple[Reconstruction, ...] = ()
    absorption: np.ndarray | None = None

    @property
    def map(self) -> np.ndarray:
        """The patterns of the bands, (bands, columns); without bands, the one pattern."""
        return np.stack([band.pattern for band in self.bands or [self]])


def reconstruct(
    measurement: Measurement,
    method: str | None = None,
    model: str | Path | None = None,
    bands: Sequence[Measurement] = (),
    contrast: float = DEFAULT_CONTRAST,
) -> Reconstruction:
    """Reconstruct with the shipped covariance network, a classical method or a model's file.

    Of these only a covariance network makes calls. Outside its trained range it makes none, and the
    pattern comes from non-negative FISTA.

    Args:
        measurement: Of all rows together.
        method: By default the model's, or else covnet.
        model: A file from ``proxfold train`` or from the workflow.
        bands: Measurements of bands of rows, for a map of the plate.
        contrast: A defect absorbs at least this many times more, or less, than sound metal.
    """
    method = method and method.lower()
    if len({(each.plate, each.modes.shape) for each in (measurement, *bands)}) > 1:
        raise InputError("each band of rows needs the plate, shots and columns of the whole")
    if model is None and method not in (None, DEFAULT_METHOD):
        if method not in get_args(ClassicalName):
            known = ", ".join((DEFAULT_METHOD, *get_args(ClassicalName)))
            raise InputError(f"method {method!r} is not one of {known}; others need a model file")
        return _classical(measurement, bands, cast(ClassicalName, method))
    file = ModelFile.load(model, MODEL_KIND, lbista_recipe.MODEL_KIND) if model else _shipped()
    if file.kind != MODEL_KIND:
        return _lbista(measurement, bands, file, method)
    _check_method(file, DEFAULT_METHOD, method)
    if not contrast >= MIN_CONTRAST:
        raise InputError(f"contrast is {contrast:g}, and covnet needs {MIN_CONTRAST:g} or more")
    covnet = Covnet(file)
    regime, conditions = Regime.of(measurement), covnet.recipe.conditions
    if objections := regime.objections(conditions):
        reasons = "; ".join(objections)
        reason = f"outside the model's trained range ({reasons}); {regime.remedy()}"
        few, *few_bands = (each.pooled(_FALLBACK_SHOTS) for each in (measurement, *bands))
        return replace(_classical(few, few_bands, FALLBACK_METHOD), no_calls=reason)
    positions_mm = measurement.positions_mm
    whole, *parts = (
        Reconstruction(DEFAULT_METHOD, positions_mm, **finding._asdict())
        for finding in covnet([measurement, *bands], contrast)
    )
    for index, band in enumerate(bands):
        if objections := Regime.of(band).objections(conditions):
            unknown, reason = np.full_like(whole.pattern, np.nan), "; ".join(objections)
            parts[index] = Reconstruction(
                DEFAULT_METHOD, positions_mm, unknown, np.nan, None, reason
            )
    return replace(whole, bands=tuple(parts))


@functools.cache
def _shipped() -> ModelFile:
    return ModelFile.load(SHIPPED_MODEL, MODEL_KIND)


def _check_method(file: ModelFile, held: str, wanted: str | None) -> None:
    if wanted not in (None, held):
        raise InputError(f"{file.source}: holds a {held} model, not {wanted}")


def _classical(
    measurement: Measurement, bands: Sequence[Measurement], method: ClassicalName
) -> Reconstruction:
    from proxfold.photothermal.self_tuned import smoothed_pattern, solve

    def estimate(data: Measurement) -> Reconstruction:
        signal = solve(data, method)
        return _of_signal(method, data, signal, smoothed_pattern(data, signal))

    return _scaled(estimate(measurement), [estimate(band) for band in bands])


def _lbista(
    measurement: Measurement, bands: Sequence[Measurement], file: ModelFile, method: str | None
) -> Reconstruction:
    recipe = lbista_recipe.Recipe.parse(file.settings, file.source)
    _check_method(file, recipe.architecture.method, method)
    check_blur(recipe.problem, measurement, file.source)
    from proxfold.photothermal.lbista import Lbista

    network = Lbista.load(file)

    def estimate(data: Measurement) -> Reconstruction:
        signal = network.measure(data)
        return _of_signal(recipe.architecture.method, data, signal, signal.mean(axis=0))

    return _scaled(estimate(measurement), [estimate(band) for band in bands])


def _of_signal(
    method: str, data: Measurement, signal: np.ndarray, pattern: np.ndarray
) -> Reconstruction:
    misfit = (data.modes - data.gains * fft.dct(signal, norm="ortho"))[:, : data.band]
    residual = float(np.sqrt(np.mean((misfit / data.noise) ** 2)))
    reason = f"{method} gives no probabilities, and so makes no calls"
    return Reconstruction(method, data.positions_mm, pattern, residual, no_calls=reason)


def _scaled(whole: Reconstruction, bands: list[Reconstruction]) -> Reconstruction:
    """Scale to a largest value of 1, and all bands by one factor so that they can be compared."""
    peak = max((np.abs(band.pattern).max() for band in bands), default=0) or 1
    return replace(
        whole,
        pattern=whole.pattern / (np.abs(whole.pattern).max() or 1),
        bands=tuple(replace(band, pattern=band.pattern / peak) for band in bands),
    )
