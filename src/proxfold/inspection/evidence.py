"""What is known about a recording before any pattern is reconstructed."""

from dataclasses import dataclass, field

import numpy as np

from proxfold.inspection.checks.agreement import Agreement
from proxfold.photothermal.measurement import Measurement


@dataclass(frozen=True)
class Repair:
    """One kind of fault: what was counted, how many there were, and what was done."""

    what: str
    count: int
    action: str


@dataclass(frozen=True)
class Evidence:
    """A recording, reduced and checked.

    Attributes:
        measurement: Of the mean over all rows; None if there is no heating to measure.
        bands: The same for each band of rows, if there are several.
        band_edges_mm: Along the stripes, from the edge of the stored image, (bands + 1,).
        thermograms: Each shot's rise at ``thermogram_time_s``, (shots, positions).
        picture: The unrepaired rise of the strongest shot at that time, (rows, positions).
        agreement: Of a video's course in time with the model.
        objection: Why no calls may be made, if so.
    """

    measurement: Measurement | None
    bands: list[Measurement]
    band_edges_mm: np.ndarray
    thermograms: np.ndarray
    thermogram_time_s: float
    picture: np.ndarray
    repairs: list[Repair]
    notes: list[str] = field(default_factory=list)
    agreement: Agreement | None = None
    objection: str | None = None
