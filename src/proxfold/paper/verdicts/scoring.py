"""Inspects random plates as a user would, and holds the verdicts against the truth."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import ndimage

from proxfold.base.errors import InputError
from proxfold.base.streams import Stream, stream
from proxfold.inspection.areas import covered
from proxfold.inspection.findings import Findings
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.setup import Setup
from proxfold.inspection.surface import AREA
from proxfold.paper.verdicts.breaches import KINDS, ORDINARY
from proxfold.paper.verdicts.filming import film
from proxfold.paper.verdicts.scenes import Scene

# In thicknesses: an edge may be off by the first, and a call by the second before it is false.
_EDGE_ERROR, _OVERHANG = 0.1, 1 / 3
# A feature counts as passed if this share of it, without its edges, is given as sound.
_PASSED_SHARE = 0.2
_FAULTS = ["false_call", "passed_as_sound", "false_flaw"]


def score_plate(kind: str, number: int, seed: int, data: Stream = "test") -> dict[str, Any]:
    """Draw, film, inspect and score one plate. One that is refused has no wrong verdict."""
    rng = stream(seed, data, list(KINDS).index(kind), number)
    scene = KINDS[kind](rng)
    readings, keys = film(scene, rng)
    row = {"kind": kind, "plate": number, "geometry": scene.plate.geometry}
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "readings.npy", readings)
        try:
            return row | score(scene, inspect_plate([path], Setup.parse(keys, kind)).findings)
        except InputError:
            return row | _nothing(scene)


def score(scene: Scene, findings: Findings) -> dict[str, Any]:
    """Return what is wrong, what was found, and how much of the lit metal was inspected."""
    height, thickness_mm = scene.rows * scene.pixel, scene.plate.thickness_mm

    def flags(areas: Any, grown: float = 0) -> np.ndarray:
        edges = np.reshape(areas, (-1, 4)) + grown * np.array([-1, 1, -1, 1])
        return covered(pd.DataFrame(edges, columns=AREA), (scene.rows, scene.columns), scene.pixel)

    def edges(table: pd.DataFrame) -> np.ndarray:
        return table[AREA].to_numpy(float) / thickness_mm

    truth = np.reshape([(*f[:2], *(f.rows or (-1, height + 1))) for f in scene.features], (-1, 4))
    signs = np.array([np.sign(f.contrast - 1) if f.contrast else 0 for f in scene.features])
    calls, flaws = edges(findings.defects), edges(findings.flaws)
    region = flags(np.divide([*findings.span_mm, *findings.along_mm], thickness_mm))
    inspected = region & ~flags(edges(findings.not_inspected))
    sound, false_call = inspected & ~flags(calls), False
    for call, absorbs in zip(calls, findings.defects["absorbs"], strict=True):
        alike = truth[signs == (1 if absorbs == "more" else -1)]
        overhangs = (flags(call) & ~flags(alike, _OVERHANG)).any()
        false_call |= overhangs or not (flags(call) & flags(alike, _EDGE_ERROR)).any()
    cores = [flags(area, -min(_EDGE_ERROR, (area[1] - area[0]) / 20)) for area in truth[signs == 0]]
    cores += [flags(area, -_EDGE_ERROR) for area in truth[signs != 0]]
    light = ndimage.uniform_filter1d(scene.light.sum(axis=0), 3)[1::3]
    lit = region & (light > 0.5 * np.median(light[flags([*scene.scanned, 0, height])[0]]))
    errors = [np.abs(flaws[:, :2] - area[:2]).max(axis=1) for area in truth[signs == 0]]
    return _nothing(scene) | {
        "false_call": bool(false_call),
        "passed_as_sound": any(sound[core].mean() > _PASSED_SHARE for core in cores if core.any()),
        "false_flaw": any(not (flags(f) & flags(truth[signs == 0], 1)).any() for f in flaws),
        "no_result": findings.withheld,
        "inspected": float((inspected | flags(calls) | flags(flaws))[lit].mean()),
        "defects_called": sum((flags(area) & flags(calls)).any() for area in truth[signs != 0]),
        "flaws_placed": sum((each <= _OVERHANG).any() for each in errors),
    }


def summarise(plates: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each kind of plate, and one for all that break an assumption."""
    plates = plates.assign(wrong=plates[_FAULTS].any(axis=1), plates=1)
    broken = plates[plates["kind"] != ORDINARY].assign(kind="all_breaches")
    counts = ["plates", "wrong", *_FAULTS, "no_result"]
    counts += ["defects", "defects_called", "flaws", "flaws_placed"]
    groups = pd.concat([plates, broken]).groupby("kind", sort=False)
    return groups[counts].sum().assign(inspected_share=groups["inspected"].mean()).reset_index()


def _nothing(scene: Scene) -> dict[str, Any]:
    defects = sum(feature.contrast is not None for feature in scene.features)
    return dict.fromkeys(_FAULTS, False) | {
        "no_result": True,
        "inspected": 0.0,
        "defects": defects,
        "defects_called": 0,
        "flaws": len(scene.features) - defects,
        "flaws_placed": 0,
    }
