"""What a method says about the heated face, before masks and cooling have their say."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import pandas as pd

AREA = ["left_mm", "right_mm", "top_mm", "bottom_mm"]
DEFECT_COLUMNS = [
    *("left_mm", "right_mm", "width_mm", "confidence"),
    *(f"{length}_{end}_mm" for length in ("left", "right", "width") for end in ("low", "high")),
    *("top_mm", "bottom_mm", "absorbs", "contrast"),
]


class Reason(StrEnum):
    """Why a place was not inspected. Where several hold, the first is given."""

    NO_RESULT = "no result"
    MASKED = "masked"
    UNREAD = "no usable reading"
    MARGIN = "heat crosses the region's edge"
    COOLING = "does not cool like sound metal"
    UNLIT = "too little light"
    UNEXPLAINED = "heat that no call explains"
    UNCERTAIN = "a defect is possible"


@dataclass(frozen=True)
class Absorption:
    """Absorption relative to sound metal, with its 95% interval. NaN is unknown.

    Attributes:
        value: For each pixel of the region, (rows, positions), or (1, positions) for all rows.
        low: Of the same shape.
        high: Of the same shape.
    """

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True)
class Surface:
    """A method's result. Lengths count from the corner of the region, and rows follow the stripes.

    Attributes:
        method: Its name.
        pattern: At each position.
        threshold: The pattern is a probability, and calls are made above this. None if it is not.
        map: The pattern in equal bands of rows, (bands, positions); None if there is only one.
        defects: With ``DEFECT_COLUMNS``. Without ``top_mm`` and ``bottom_mm`` they cross all rows.
            Any other length needs a name that starts with left, right, top or bottom to be moved
            to the whole image's coordinates.
        doubts: The pixels that the method cannot vouch for, (rows or 1, positions), by reason.
        tables: More results by name, such as what was fitted, for the report.
        checks_own_calls: Whether its calls allow for open ends and flaws, and so stand near them.
        no_calls: Why there are no calls, if so.
        withheld: False if calls were not asked for, because the chosen method makes none.
    """

    method: str | None
    pattern: np.ndarray = field(default_factory=lambda: np.zeros(0))
    threshold: float | None = None
    map: np.ndarray | None = None
    defects: pd.DataFrame = field(default_factory=pd.DataFrame)
    doubts: dict[Reason, np.ndarray] = field(default_factory=dict)
    absorption: Absorption | None = None
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    checks_own_calls: bool = False
    no_calls: str | None = None
    withheld: bool = True
