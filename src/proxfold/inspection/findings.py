"""The pattern and the calls, placed on the camera's whole image."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

from proxfold.base.errors import InputError
from proxfold.core.classical import ClassicalName
from proxfold.inspection.evidence import Evidence
from proxfold.inspection.setup import Setup
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal.calls import Defect
from proxfold.photothermal.reconstruct import (
    DEFAULT_METHOD,
    FALLBACK_METHOD,
    Reconstruction,
    reconstruct,
)
from proxfold.recordings.gaps import runs

_SPAN = ["left_mm", "right_mm"]


@dataclass(frozen=True)
class Findings:
    """Positions count across the stripes, from the edge of the stored image.

    Attributes:
        method: The one that ran, if any did.
        span_mm: The ends of the region of interest.
        pattern: Empty if the heat model does not hold.
        map: The pattern of each band of rows, NaN where unknown; None without bands.
        defects: With the columns of ``photothermal.calls.Defect``.
        partial: Stretches in which only some bands of rows show a defect.
        not_inspected: Stretches that are not known to be sound. Without calls, the whole region.
        reason: Why there are no calls, if so.
        withheld: Whether calls were asked for, and could not be made.
    """

    method: str | None
    span_mm: tuple[float, float]
    positions_mm: np.ndarray
    pattern: np.ndarray
    map: np.ndarray | None
    defects: pd.DataFrame
    partial: pd.DataFrame
    not_inspected: pd.DataFrame
    reason: str | None
    withheld: bool

    @property
    def verdict(self) -> str:
        """The result in one sentence."""
        if self.reason:
            return "No calls were made."
        count, partial = len(self.defects), len(self.partial)
        found = "1 defect was" if count == 1 else f"{count or 'No'} defects were"
        return f"{found} found{f', and {partial} more in only some of the rows' * bool(partial)}."


def require_method(method: str | None, model: Path | None) -> None:
    """Refuse a mistyped method or an unreadable model before a long reduction, not after it."""
    known = (DEFAULT_METHOD, *get_args(ClassicalName))
    if model:
        ModelFile.load(model)
    elif method and method.lower() not in known:
        raise InputError(f"method {method!r} is not one of {', '.join(known)}; others need --model")


def find_defects(
    evidence: Evidence, setup: Setup, method: str | None, model: Path | None
) -> Findings:
    """Reconstruct, unless the evidence shows that the heat model does not hold."""
    origin = setup.origin(setup.across) * setup.pixel_mm
    span = (origin, origin + evidence.thermograms.shape[1] * setup.pixel_mm)
    nothing = Findings(
        method=None,
        span_mm=span,
        positions_mm=np.zeros(0),
        pattern=np.zeros(0),
        map=None,
        defects=pd.DataFrame(columns=Defect._fields),
        partial=pd.DataFrame(columns=_SPAN),
        not_inspected=pd.DataFrame([span], columns=_SPAN),
        reason=evidence.objection,
        withheld=True,
    )
    if evidence.objection or evidence.measurement is None:
        return nothing
    result = reconstruct(evidence.measurement, method, model, evidence.bands)
    patterns = replace(
        nothing,
        method=result.method,
        positions_mm=result.positions_mm + origin,
        pattern=result.pattern,
        map=np.stack([_known(band) for band in result.bands]) if result.bands else None,
    )
    if result.calls is None:
        reason = str(result.no_calls)
        fell_back = result.method == FALLBACK_METHOD and (method or "").lower() != FALLBACK_METHOD
        reason = f"The recording is {reason}." if fell_back else f"The method {reason}."
        return replace(patterns, reason=reason, withheld=fell_back)
    defects = pd.DataFrame(result.calls.defects, columns=Defect._fields, dtype=float)
    defects[[name for name in defects if name.startswith(("left", "right"))]] += origin
    partial = _partial(result, setup.pixel_mm)
    unknown = sorted([*result.calls.not_inspected_mm, *partial])
    return replace(
        patterns,
        defects=defects,
        partial=pd.DataFrame(partial, columns=_SPAN, dtype=float) + origin,
        not_inspected=pd.DataFrame(_merged(unknown), columns=_SPAN, dtype=float) + origin,
        reason=None,
        withheld=False,
    )


def _known(band: Reconstruction) -> np.ndarray:
    """Return a band's pattern with NaN where no light fell, for a map that must not look sound."""
    dark = np.zeros(len(band.pattern), bool)
    for left, right in band.calls.not_inspected_mm if band.calls else ():
        dark |= (left <= band.positions_mm) & (band.positions_mm <= right)
    return np.where(dark & (band.pattern < 0.5), np.nan, band.pattern)


def _partial(result: Reconstruction, pixel_mm: float) -> list[tuple[float, float]]:
    """Find defects that the mean over all rows hides, because they cross only a few of them."""
    positions, flags = result.positions_mm, np.zeros(len(result.positions_mm), bool)
    whole = result.calls.defects if result.calls else ()
    for band in result.bands:
        for defect in band.calls.defects if band.calls else ():
            if not any(defect.left_mm < d.right_mm and d.left_mm < defect.right_mm for d in whole):
                flags |= (defect.left_mm <= positions) & (positions <= defect.right_mm)
    return [(left, right) for left, right in (runs(flags) * pixel_mm).tolist()]


def _merged(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Join sorted spans that overlap."""
    merged: list[tuple[float, float]] = []
    for left, right in spans:
        if merged and left <= merged[-1][1]:
            left, last = merged.pop()
            right = max(right, last)
        merged.append((left, right))
    return merged
