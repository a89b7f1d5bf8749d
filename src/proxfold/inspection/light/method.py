"""Inspects the heated face with the light roughly known."""

import numpy as np
import pandas as pd

from proxfold.inspection.areas import covered
from proxfold.inspection.checks.course import detrended
from proxfold.inspection.evidence import Evidence
from proxfold.inspection.light.measuring import measure_area, rows_differ
from proxfold.inspection.setup import Setup
from proxfold.inspection.surface import Absorption, Reason, Surface
from proxfold.photothermal.known_light.area import fit_area
from proxfold.photothermal.known_light.calls import Defect, NoCallsError, call_defects
from proxfold.photothermal.known_light.fit import Fit
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.line import fit_line
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.physics.heat import mode_gains

KNOWN_LIGHT = "known_light"
# In lengths of the heat's spread: an image of less height is a line, and so far beyond a cut the
# plate is taken to go on.
_LEAST_HEIGHT, _BEYOND = 0.5, 4


def find_with_light(evidence: Evidence, setup: Setup, light: Illumination) -> Surface:
    """Fit the absorption and the light's errors, and make the calls.

    Args:
        evidence: Without an objection.
        setup: Gives the region of interest and the contrast.
        light: Of every shot of the input, on the whole stored image.
    """
    numbers = evidence.rereading.numbers
    fit = _fit(evidence, setup, light[numbers, :, :])
    tables = _tables(fit, numbers, setup)
    flawed = np.zeros(fit.absorption.shape, bool)
    if evidence.cooling:
        flags = covered(evidence.cooling.flaws, evidence.picture.shape, setup.pixel_mm)
        flawed |= flags if len(flawed) > 1 else flags.any(axis=0)
    try:
        calls = call_defects(fit, setup.contrast, setup.pixel_mm, numbers, flawed)
    except NoCallsError as error:
        return Surface(KNOWN_LIGHT, tables=tables, no_calls=str(error))
    absorption = calls.absorption
    measured = np.isfinite(fit.spread)
    maps = (absorption.value, *absorption.interval)
    value, low, high = (np.where(absorption.lit & measured, each, np.nan) for each in maps)
    return Surface(
        method=KNOWN_LIGHT,
        pattern=np.ma.masked_invalid(value).mean(axis=0).filled(np.nan),
        map=value if len(value) > 1 else None,
        defects=pd.DataFrame(calls.defects, columns=Defect._fields),
        doubts={
            Reason.MARGIN: absorption.lit & ~measured,
            Reason.UNLIT: ~absorption.lit,
            Reason.UNEXPLAINED: calls.unexplained,
            Reason.UNCERTAIN: calls.uncertain,
        },
        absorption=Absorption(value, low, high),
        tables=tables,
    )


def _fit(evidence: Evidence, setup: Setup, light: Illumination) -> Fit:
    """Fit a map if the light or the heat varies along the stripes, and otherwise a line."""
    measurement = evidence.measurement
    assert measurement
    (rows, columns), length = evidence.picture.shape, measurement.plate.spread_mm / setup.pixel_mm
    top, left = setup.origin(setup.along), setup.origin(setup.across)
    if light.values.shape[1] > 1:
        light = light[:, top : top + rows, :]
    if rows >= _LEAST_HEIGHT * length or (rows > 1 and light.values.shape[1] > 1):
        area = measure_area(evidence, setup.is_video)
        if light.values.shape[1] > 1 or rows_differ(area):
            return fit_area(area, light[:, :, left : left + columns])
    margins = np.atleast_1d(np.all(evidence.doubts.get(Reason.MARGIN, [False]), axis=0))
    ends = []
    for cut, stored in zip(
        margins[[0, -1]], (left, light.values.shape[2] - left - columns), strict=True
    ):
        ends.append((stored or int(_BEYOND * length)) if cut else 0)
    index = np.arange(left - ends[0], left + columns + ends[1]).clip(0, light.values.shape[2] - 1)
    weights = _filter_weights(measurement) if any(ends) and setup.is_video else None
    return fit_line(measurement, light[:, :, index], ends[0], weights)


def _filter_weights(measurement: Measurement) -> np.ndarray:
    """Return the weights with which raw video was filtered, (frames, modes)."""
    gains = mode_gains(measurement.plate, len(measurement.gains), measurement.times_s)
    gains[gains[:, 0].argmax()] += 1e-100 * gains.max()
    shapes = detrended(gains, np.ones(len(gains), bool))
    return shapes / np.linalg.norm(shapes, axis=0)


def _tables(fit: Fit, numbers: np.ndarray, setup: Setup) -> dict[str, pd.DataFrame]:
    """Return what was fitted: for the light as a whole, and for each shot."""
    offsets, powers = fit.shifts_mm.mean(axis=0), fit.powers / fit.powers.mean()
    shifts, patch_mm = fit.shifts_mm - offsets, setup.pixel_mm * np.array(fit.patch)
    axes = {"across": 1, "along": 0} if len(fit.absorption) > 1 else {"across": 1}
    rows = [
        *((f"offset {name} the stripes", offsets[axis], "mm") for name, axis in axes.items()),
        ("blur", fit.blur_mm, "mm"),
        ("rms shift of a shot", np.sqrt(np.mean(np.sum(shifts**2, axis=1))), "mm"),
        ("rms power of a shot", 100 * powers.std(), "%"),
        ("median misfit of a shot", 100 * np.median(fit.misfits), "%"),
        ("largest misfit of a shot", 100 * fit.misfits.max(), "%"),
        *((f"resolution {name} the stripes", patch_mm[axis], "mm") for name, axis in axes.items()),
    ]
    by_shot = {f"shift_{name}_mm": shifts[:, axis] for name, axis in axes.items()}
    return {
        "Fitted light": pd.DataFrame(rows, columns=["quantity", "value", "unit"]),
        "Fitted light of each shot": pd.DataFrame(
            {"shot": numbers, **by_shot, "power": powers, "misfit": fit.misfits}
        ),
    }
