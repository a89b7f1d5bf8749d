"""What is known about a recording before any pattern is reconstructed."""

from dataclasses import dataclass, field

import numpy as np

from proxfold.inspection.checks.agreement import Agreement
from proxfold.inspection.checks.cooling import Cooling
from proxfold.inspection.rereading import Rereading
from proxfold.inspection.spectra import Spectra
from proxfold.inspection.surface import Reason
from proxfold.photothermal.measurement import Measurement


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
class Continued:
    """The measurements, with pads beyond the ends of the region that heat crosses.

    Attributes:
        pads: The pixels before and after the region; 0 at an insulated or cold end.
    """

    measurement: Measurement
    bands: list[Measurement]
    pads: tuple[int, int]

    def cropped(self, values: np.ndarray) -> np.ndarray:
        """Return (..., positions) without the pads."""
        return values[..., self.pads[0] : values.shape[-1] - self.pads[1]]


@dataclass(frozen=True)
class Evidence:
    """A recording, reduced and checked. Rows follow the stripes, and positions cross them.

    Attributes:
        band_edges_mm: Along the stripes, from the edge of the stored image, (bands + 1,).
        rereading: Reads the measurement's shots again, and has their numbers in the input.
        thermograms: Each shot's rise at ``thermogram_time_s``, (shots, positions).
        thermogram_shots: The number of each of those shots in the input.
        picture: The unrepaired rise of the strongest shot at that time, (rows, positions).
        picture_shot: That shot's number.
        doubts: The pixels that no method can vouch for, (rows or 1, positions), by reason.
        measurement: Of the mean over all rows; None if there is no heating to measure.
        bands: The same for each band of rows, if there are several.
        continued: Both with pads, unless there is an objection.
        spectra: With the same pads, and in two dimensions if the rows differ.
        agreement: Of a video's course in time with the model.
        cooling: Of a video that agrees.
        objection: Why no calls may be made, if so.
    """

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
    measurement: Measurement | None = None
    bands: list[Measurement] = field(default_factory=list)
    continued: Continued | None = None
    spectra: Spectra | None = None
    agreement: Agreement | None = None
    cooling: Cooling | None = None
    objection: str | None = None
