"""The findings as plain values: the content of ``results.json``, and the facts on the page."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.tables import NUMBER_FORMAT
from proxfold.inspection.surface import AREA

FORMAT, VERSION = "proxfold results", 1


def results_of(inspection: Inspection) -> dict[str, Any]:
    """Return what JSON can hold. Numbers are rounded as in the CSV files, and None is unknown."""
    setup, evidence, findings = inspection.setup, inspection.evidence, inspection.findings
    names = _Names(inspection)
    notes = [*inspection.shots.remarks(setup.frame_rate_hz), *evidence.notes]
    found = {
        "verdict": findings.verdict,
        "withheld": findings.withheld,
        "reason": findings.reason and names.within(findings.reason),
        "method": findings.method,
        "contrast": setup.contrast,
        "threshold": findings.threshold,
        "inspected_share": findings.inspected_share,
        "inside_examined": findings.inside_examined,
        "region": dict(zip(AREA, (*findings.span_mm, *findings.along_mm), strict=True)),
        "defects": findings.defects,
        "flaws": findings.flaws,
        "not_inspected": findings.not_inspected,
        "heat_model": _heat_model(inspection),
        "tables": findings.tables,
        "unit": inspection.shots.unit,
        "repairs": [
            {**asdict(repair), "places": [names.within(place) for place in repair.places]}
            for repair in evidence.repairs
        ],
        "notes": [names.within(note) for note in notes],
    }
    return {
        "format": FORMAT,
        "version": VERSION,
        "proxfold": metadata.version("proxfold"),
        "made": datetime.now().astimezone().isoformat(timespec="seconds"),
        "title": setup.title,
        "simulated": setup.simulated,
        **_plain(found),
        "setup": _setup_keys(inspection),
        "sha256": {names.of(file): digest for file, digest in inspection.hashes.items()},
    }


class _Names:
    """Names files without the folders of this machine, for which a customer has no use."""

    def __init__(self, inspection: Inspection) -> None:
        files = inspection.shots.listing.files
        self._recorded = set(files)
        self._names = {file.name for file in files}
        folders = {file.parent for file in files}
        self._home = Path(os.path.commonpath([folder.absolute() for folder in folders]))
        given = self._home if files[0].is_absolute() else os.path.relpath(self._home)
        self._given = re.compile(rf"(?<!\w){re.escape(f'{given}{os.sep}')}")

    def of(self, file: Path) -> str:
        if file in self._recorded:
            return file.absolute().relative_to(self._home).as_posix()
        # A projector's pictures may well be numbered like the shots.
        return (
            f"{file.absolute().parent.name}/{file.name}" if file.name in self._names else file.name
        )

    def within(self, text: str) -> str:
        """Shorten the paths of the recording in a sentence."""
        return self._given.sub("", text)


def _setup_keys(inspection: Inspection) -> dict[str, Any]:
    keys = inspection.setup.model_dump(mode="json", exclude_defaults=True)
    for key in {"file", "pictures"} & set(keys.get("light", ())):
        keys["light"][key] = Path(keys["light"][key]).name
    return keys


def _heat_model(inspection: Inspection) -> dict[str, Any] | None:
    if (agreement := inspection.evidence.agreement) is None:
        return None
    fits = {
        name: fit
        and {
            "thickness_mm": fit.plate.thickness_mm,
            "diffusivity_mm2_s": fit.plate.diffusivity_mm2_s,
            "anisotropy": fit.plate.anisotropy,
            "pulse_start_s": fit.pulse_start_s + inspection.setup.skipped_s,
        }
        for name, fit in (("used", agreement.used), ("best", agreement.best))
    }
    return {**fits, "misfit": agreement.misfit}


def _plain(value: Any) -> Any:
    match value:
        case pd.DataFrame():
            return _plain(value.to_dict("records"))
        case Mapping():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case float() | np.floating():
            return float(NUMBER_FORMAT % value) if math.isfinite(value) else None
        case np.generic():
            return value.item()
    return value
