"""How the calls and the intervals on one plate compare with its true absorption."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import ndimage

from proxfold.photothermal.known_light.calls import Calls, NoCallsError, call_defects
from proxfold.photothermal.known_light.fit import Fit
from proxfold.photothermal.simulation.scores import FALSE_CALL_DISTANCE_MM

CONTRAST = 1.5


def calls_or_none(fit: Fit, pixel_mm: float) -> Calls | None:
    """Return the calls at the default contrast, unless they are withheld."""
    try:
        return call_defects(fit, CONTRAST, pixel_mm)
    except NoCallsError:
        return None


class PlateScore(NamedTuple):
    """Shares are of the lit and measured pixels.

    Attributes:
        wrong_calls: Those with no true defect of their sign within 0.3 mm.
        inspected: The share that gets a verdict.
        coverage: The share whose interval holds the truth.
        defect_coverage: The same among the pixels that are not sound.
        interval: The median width of the intervals.
    """

    withheld: bool
    wrong_calls: int = 0
    inspected: float = 0.0
    coverage: float = np.nan
    defect_coverage: float = np.nan
    interval: float = np.nan

    @classmethod
    def of(cls, calls: Calls | None, truth: np.ndarray, pixel_mm: float) -> Self:
        """Score a plate. The truth has the map's shape, and 1 for sound metal."""
        if calls is None:
            return cls(withheld=True)
        reach = 2 * round(FALSE_CALL_DISTANCE_MM / pixel_mm) + 1
        near = {
            "more": ndimage.maximum_filter(truth, reach) > 1.01,
            "less": ndimage.minimum_filter(truth, reach) < 0.99,
        }
        wrong = 0
        for defect in calls.defects:
            edges = [defect.top_mm, defect.bottom_mm, defect.left_mm, defect.right_mm]
            top, bottom, left, right = np.nan_to_num(np.divide(edges, pixel_mm)).astype(int)
            wrong += not near[defect.absorbs][top : bottom + 1, left : right + 1].any()
        low, high = calls.absorption.interval
        seen = calls.absorption.lit & np.isfinite(high)
        covered, faulty = ((low <= truth) & (truth <= high))[seen], np.abs(truth[seen] - 1) > 0.01
        return cls(
            withheld=False,
            wrong_calls=wrong,
            inspected=1 - (calls.uncertain | calls.unexplained)[seen].mean(),
            coverage=covered.mean(),
            defect_coverage=covered[faulty].mean() if faulty.any() else np.nan,
            interval=np.median((high - low)[seen]),
        )


def pooled(scores: list[PlateScore]) -> dict[str, Any]:
    """Return the columns about whole plates."""
    table = np.ma.masked_invalid(np.array(scores, float))
    table[:, 1] = table[:, 1] > 0
    names = ["withheld_share", "wrong_call_share", "inspected_share", *PlateScore._fields[3:]]
    return {"plates": len(scores), **dict(zip(names, table.mean(0).filled(np.nan), strict=True))}
