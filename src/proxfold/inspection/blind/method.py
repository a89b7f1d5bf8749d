"""Inspects the heated face without knowing the light."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import ndimage

from proxfold.inspection.areas import covered, moved
from proxfold.inspection.blind.audit import audit
from proxfold.inspection.evidence import Continued, Evidence
from proxfold.inspection.examining import bands_differ
from proxfold.inspection.setup import Setup
from proxfold.inspection.spectra import Spectra
from proxfold.inspection.surface import DEFECT_COLUMNS, Reason, Surface
from proxfold.photothermal.calls import Calls, Stretches
from proxfold.photothermal.covnet.scope import TRAINABLE
from proxfold.photothermal.reconstruct import FALLBACK_METHOD, Reconstruction, reconstruct

HEAT_MAP = "heat map"
# Bands of a strip that differ by this share of their heat are inspected one by one.
_BAND_CONTRAST = 0.1
# In thicknesses: a call this near the dark borders on it.
_TOUCHING = 0.15
# Without a network, this share of the lit area must be even, and the blur at most this many
# thicknesses.
_EVEN_SHARE, _SOFTEST = 0.5, 0.5


def find_blind(evidence: Evidence, setup: Setup, method: str | None, model: Path | None) -> Surface:
    """Let the network call stripes in the mean over all rows, and check them against the heat."""
    continued, spectra = evidence.continued, evidence.spectra
    assert continued
    assert spectra
    ignored = _ignored(evidence, continued)
    if not (method or model) and len(spectra.modes) < TRAINABLE.shots[0]:
        return _cropped(_without_network(spectra, ignored, setup), continued, setup)
    is_strip = spectra.cells.pixels[0] == 1
    bands = continued.bands if is_strip else []
    result = reconstruct(continued.measurement, method, model, bands, setup.contrast)
    if result.calls is None:
        fell_back = result.method == FALLBACK_METHOD and (method or "").lower() != FALLBACK_METHOD
        reason = f"The {'recording is' if fell_back else 'method'} {result.no_calls}."
        surface = Surface(result.method, result.pattern, no_calls=reason, withheld=fell_back)
    elif bands and bands_differ(evidence, _BAND_CONTRAST, but_for_a_factor=True):
        surface = _by_bands(result, evidence, ignored, setup)
    else:
        surface = _audited(result, spectra, ignored, setup)
    return _cropped(replace(surface, map=result.map) if bands else surface, continued, setup)


def _ignored(evidence: Evidence, continued: Continued) -> np.ndarray:
    """Flag the padded image's pixels whose heat is not that of the absorption alone."""
    flags = evidence.doubts[Reason.MARGIN] | evidence.doubts.get(Reason.COOLING, False)
    return np.pad(flags, ((0, 0), continued.pads), constant_values=True)


def _audited(
    result: Reconstruction, spectra: Spectra, ignored: np.ndarray, setup: Setup
) -> Surface:
    assert result.calls
    cells, calls = spectra.cells, result.calls
    rows = [defect._asdict() | {"absorbs": defect.absorbs} for defect in calls.defects]
    unlit, doubtful = (_flags(each, result) for each in (calls.unlit_mm, calls.doubtful_mm))
    if _lit_ends_are_called(calls, setup):
        rows, doubtful = [], ~unlit
    found = audit(
        spectra, rows, cells.of_pixels(doubtful[None]), cells.of_pixels(ignored), setup.contrast
    )
    doubts = {reason: cells.on_pixels(flags) for reason, flags in found.doubts.items()}
    spots = _table([call.row for call in found.spots])
    on_spots = covered(spots, cells.pixels, setup.pixel_mm).any(axis=0)
    # In the mean over all rows a spot looks like a faint stripe.
    joined = ndimage.binary_dilation(doubtful, iterations=2)
    doubtful &= ~ndimage.binary_propagation(on_spots & doubtful, mask=joined)
    doubts[Reason.UNLIT] |= unlit
    doubts[Reason.UNCERTAIN] = doubts.get(Reason.UNCERTAIN, False) | doubtful[None]
    defects = _table([call.row for call in found.kept + found.spots])
    pattern, image = np.where(on_spots, spots["confidence"].min(), result.pattern), None
    if cells.pixels[0] == 1:
        defects = defects.assign(top_mm=np.nan, bottom_mm=np.nan)
    else:
        image = cells.on_pixels(found.probabilities(setup.contrast))
    return Surface(result.method, pattern, 0.5, image, defects, doubts)


def _lit_ends_are_called(calls: Calls, setup: Setup) -> bool:
    """Tell whether calls enclose the rest, so that they may be the sound metal around a patch."""
    if len(calls.defects) < 2 or len(calls.unlit_mm) < 2:
        return False
    first, last = calls.defects[0], calls.defects[-1]
    gaps = (first.left_mm - calls.unlit_mm[0][1], calls.unlit_mm[-1][0] - last.right_mm)
    return first.absorbs == last.absorbs and bool(np.abs(gaps).max() < _TOUCHING * setup.spread_mm)


def _without_network(spectra: Spectra, ignored: np.ndarray, setup: Setup) -> Surface:
    """Inspect a flash, or a few, by the heat map alone."""
    cells = spectra.cells
    found = audit(
        spectra, [], np.zeros(cells.shape, bool), cells.of_pixels(ignored), setup.contrast
    )
    image = cells.on_pixels(found.probabilities(setup.contrast))
    surface = Surface(HEAT_MAP, image.max(axis=0), 0.5, image if len(image) > 1 else None)
    evenness, doubtful = found.evenness, np.logical_or.reduce(list(found.doubts.values()))
    lit = evenness.heat.lit & ~cells.of_pixels(ignored) if evenness else None
    if not evenness or evenness.heat.sigma_mm > _SOFTEST * cells.plate.spread_mm:
        return replace(surface, no_calls="So few shots are too noisy to show the heated face.")
    if np.mean(doubtful[lit]) > 1 - _EVEN_SHARE or evenness.scatter > evenness.least / 2:
        reason = f"Fewer than {TRAINABLE.shots[0]:g} shots need even light, or the key `light`."
        return replace(surface, no_calls=reason)
    defects = _table([call.row for call in found.spots])
    if len(image) == 1:
        defects = defects.assign(top_mm=np.nan, bottom_mm=np.nan)
    doubts = {reason: cells.on_pixels(flags) for reason, flags in found.doubts.items()}
    return replace(surface, defects=defects, doubts=doubts)


def _by_bands(
    result: Reconstruction, evidence: Evidence, ignored: np.ndarray, setup: Setup
) -> Surface:
    """Inspect each band of a strip alone, and join the calls that go on in the next one."""
    assert evidence.continued
    edges = evidence.band_edges_mm - setup.origin(setup.along) * setup.pixel_mm
    shape = (len(evidence.picture), len(result.pattern))
    doubts = {reason: np.zeros(shape, bool) for reason in Reason}
    joined: list[dict[str, Any]] = []
    parts = zip(result.bands, evidence.continued.bands, edges, edges[1:], strict=False)
    for band, measurement, top, bottom in parts:
        rows = slice(round(top / setup.pixel_mm), round(bottom / setup.pixel_mm))
        if band.calls is None:
            doubts[Reason.UNLIT][rows] = True
            continue
        surface = _audited(band, Spectra.of(measurement), ignored, setup)
        for reason, flags in surface.doubts.items():
            doubts[reason][rows] = flags
        for row in surface.defects.assign(top_mm=top, bottom_mm=bottom).to_dict("records"):
            above = next((other for other in joined if _goes_on(other, row)), None)
            if above:
                above["bottom_mm"] = bottom
            else:
                joined.append(row)
    return Surface(result.method, np.nanmax(result.map, axis=0), 0.5, None, _table(joined), doubts)


def _goes_on(upper: dict[str, Any], lower: dict[str, Any]) -> bool:
    """Tell whether a call continues the one above it, with edges inside its own intervals."""
    return (upper["bottom_mm"], upper["absorbs"]) == (lower["top_mm"], lower["absorbs"]) and all(
        upper[f"{side}_low_mm"] <= lower[f"{side}_high_mm"]
        and lower[f"{side}_low_mm"] <= upper[f"{side}_high_mm"]
        for side in ("left", "right")
    )


def _table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=DEFECT_COLUMNS)


def _flags(stretches: Stretches, result: Reconstruction) -> np.ndarray:
    lefts, rights = np.reshape(stretches, (-1, 2, 1)).swapaxes(0, 1)
    return ((lefts <= result.positions_mm) & (result.positions_mm <= rights)).any(axis=0)


def _cropped(surface: Surface, continued: Continued, setup: Setup) -> Surface:
    """Take the pads away. The calls in them lie in no inspected place, and go later."""
    defects = surface.defects.reindex(columns=DEFECT_COLUMNS)
    return replace(
        surface,
        pattern=continued.cropped(surface.pattern),
        map=None if surface.map is None else continued.cropped(surface.map),
        defects=moved(defects, -continued.pads[0] * setup.pixel_mm, 0),
        doubts={reason: continued.cropped(flags) for reason, flags in surface.doubts.items()},
    )
