"""What is known about a recording before any pattern is reconstructed."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from proxfold.inspection.checks.agreement import Agreement
from proxfold.inspection.rereading import Rereading
from proxfold.inspection.surface import AREA, Reason
from proxfold.photothermal.measurement import Measurement

FLAW_COLUMNS = [*AREA, "strength"]


@dataclass(frozen=True)
class Repair:
    """One kind of fault: what was counted, how many there were, and what was done.

    Attributes:
        places: Which pixels, frames or shots, counted from 0 in the stored data; the first 1000.
    """

    what: str
    count: int
    action: str
    places: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cooling:
    """How far each place departs from the cooling of sound metal.

    Attributes:
        misfit: As a share of the signal there, in equal bands of rows, (bands, positions). NaN
            where too little heat arrived to tell.
        limit: The misfit above which a place has a flaw.
        flaws: From the corner of the region. A flaw's ``strength`` is its largest misfit.
    """

    misfit: np.ndarray
    limit: float
    flaws: pd.DataFrame


@dataclass(frozen=True)
class Evidence:
    """A recording, reduced and checked. Rows follow the stripes, and positions cross them.

    Attributes:
        measurement: Of the mean over all rows; None if there is no heating to measure.
        bands: The same for each band of rows, if there are several.
        band_edges_mm: Along the stripes, from the edge of the stored image, (bands + 1,).
        rereading: Reads the measurement's shots again, and has their numbers in the input.
        thermograms: Each shot's rise at ``thermogram_time_s``, (shots, positions).
        thermogram_shots: The number of each of those shots in the input.
        picture: The unrepaired rise of the strongest shot at that time, (rows, positions).
        picture_shot: That shot's number.
        doubts: The pixels that no method can vouch for, (rows or 1, positions), by reason.
        agreement: Of a video's course in time with the model.
        cooling: Of a video that agrees.
        objection: Why no calls may be made, if so.
    """

    measurement: Measurement | None
    bands: list[Measurement]
    band_edges_mm: np.ndarray
    rereading: Rereading
    thermograms: np.ndarray
    thermogram_shots: np.ndarray
    thermogram_time_s: float
    picture: np.ndarray
    picture_shot: int
    repairs: list[Repair]
    doubts: dict[Reason, np.ndarray]
    notes: list[str] = field(default_factory=list)
    agreement: Agreement | None = None
    cooling: Cooling | None = None
    objection: str | None = None
