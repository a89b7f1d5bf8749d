"""Inspects the heated face with the light roughly known."""

import numpy as np
import pandas as pd

from proxfold.inspection.areas import covered
from proxfold.inspection.evidence import Evidence
from proxfold.inspection.examining import bands_differ
from proxfold.inspection.filtering import MatchedFilter
from proxfold.inspection.light.measuring import measure_area
from proxfold.inspection.setup import Setup
from proxfold.inspection.surface import AREA, Absorption, Reason, Surface
from proxfold.photothermal.known_light.area import fit_area
from proxfold.photothermal.known_light.calls import Defect, NoCallsError, call_defects
from proxfold.photothermal.known_light.fit import Fit
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.line import fit_line

KNOWN_LIGHT = "known_light"
# In lengths of the heat's spread: an image of less height is a line, so far beyond a cut the plate
# is taken to go on, and so far from a flaw nothing is called.
_LEAST_HEIGHT, _BEYOND, _FLAW_REACH = 0.5, 4, 0.6
# Bands of rows that differ by this share of their heat may hide a spot.
_ROW_CONTRAST = 0.005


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
    flawed = _near_flaws(evidence)
    flawed = flawed if len(fit.absorption) > 1 else np.any(flawed, axis=0, keepdims=True)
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
        checks_own_calls=True,
    )


def _near_flaws(evidence: Evidence) -> np.ndarray:
    """Flag the pixels whose absorption a flaw inside the plate may feign."""
    if not evidence.cooling or not evidence.measurement:
        return np.zeros(evidence.picture.shape, bool)
    plate = evidence.measurement.plate
    widened = evidence.cooling.flaws[AREA] + _FLAW_REACH * plate.spread_mm * np.array([-1, 1] * 2)
    return covered(widened, evidence.picture.shape, plate.pixel_mm)


def _fit(evidence: Evidence, setup: Setup, light: Illumination) -> Fit:
    """Fit a map if the light or the heat varies along the stripes, and otherwise a line."""
    measurement = evidence.measurement
    assert measurement
    (rows, columns), length = evidence.picture.shape, measurement.plate.spread_mm / setup.pixel_mm
    top, left = setup.origin(setup.along), setup.origin(setup.across)
    patterned = light.values.shape[1] > 1
    light = light[:, top : top + rows, :] if patterned else light
    tall = rows >= _LEAST_HEIGHT * length
    if (patterned and rows > 1) or (tall and bands_differ(evidence, _ROW_CONTRAST)):
        return fit_area(measure_area(evidence, setup.is_video), light[:, :, left : left + columns])
    stored = light.values.shape[2]
    cuts = evidence.continued.pads if evidence.continued else (0, 0)
    before, after = (
        (beside or int(_BEYOND * length)) if cut else 0
        for cut, beside in zip(cuts, (left, stored - left - columns), strict=True)
    )
    weights = None
    if any(cuts) and setup.is_video:
        times_s = np.array(measurement.times_s)
        weights, _ = MatchedFilter(measurement.plate, columns, times_s).shapes(np.isfinite(times_s))
    index = np.arange(left - before, left + columns + after).clip(0, stored - 1)
    return fit_line(measurement, light[:, :, index], before, weights)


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
