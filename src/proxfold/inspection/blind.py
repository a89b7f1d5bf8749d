"""Inspects the heated face without knowing the light."""

from pathlib import Path

import numpy as np
import pandas as pd

from proxfold.inspection.evidence import Evidence
from proxfold.inspection.setup import Setup
from proxfold.inspection.surface import Reason, Surface
from proxfold.photothermal.reconstruct import FALLBACK_METHOD, reconstruct


def find_blind(evidence: Evidence, setup: Setup, method: str | None, model: Path | None) -> Surface:
    """Reconstruct the mean over all rows, and each band of them."""
    assert evidence.measurement
    result = reconstruct(evidence.measurement, method, model, evidence.bands)
    bands = result.map if result.bands else None
    if result.calls is None:
        fell_back = result.method == FALLBACK_METHOD and (method or "").lower() != FALLBACK_METHOD
        reason = f"The {'recording is' if fell_back else 'method'} {result.no_calls}."
        return Surface(
            result.method, result.pattern, None, bands, no_calls=reason, withheld=fell_back
        )
    doubtful = np.zeros((1, len(result.pattern)), bool)
    partial = [d[:2] for band in result.bands if band.calls for d in band.calls.defects]
    for left, right in (*result.calls.not_inspected_mm, *partial):
        doubtful |= (left <= result.positions_mm) & (result.positions_mm <= right)
    defects = pd.DataFrame(result.calls.defects).assign(absorbs="more")
    return Surface(result.method, result.pattern, 0.5, bands, defects, {Reason.UNCERTAIN: doubtful})
