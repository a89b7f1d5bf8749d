"""The three verdicts on a plate: defect, sound, or not inspected."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from proxfold.inspection.areas import covered, moved, rectangles
from proxfold.inspection.call_edges import doubts_at_edges
from proxfold.inspection.checks.cooling import FLAW_COLUMNS
from proxfold.inspection.evidence import Evidence
from proxfold.inspection.hidden import within_the_measured
from proxfold.inspection.setup import Setup
from proxfold.inspection.surface import AREA, DEFECT_COLUMNS, Absorption, Reason, Surface

MIN_INSPECTED_SHARE = 0.1
# These are listed even where a call passes through them.
_UNSEEN = (Reason.MASKED, Reason.UNREAD)
_DISTURBED = (Reason.MARGIN, Reason.COOLING)


@dataclass(frozen=True)
class Findings:
    """What is in none of the three tables is sound.

    Lengths count from the edge of the stored image: left and right across the stripes, top and
    bottom along them.

    Attributes:
        method: The one that ran, if any did.
        span_mm: The left and right ends of the region of interest.
        along_mm: Its top and bottom.
        positions_mm: Of the pattern's values.
        pattern: Empty if the heat model does not hold.
        threshold: The pattern is a probability, and calls are made above this. None if it is not.
        map: The pattern in equal bands of rows, NaN where not inspected; None for a single row.
        absorption: Where the method measures it.
        tables: The method's other results, by name.
        defects: With ``DEFECT_COLUMNS``.
        flaws: With ``FLAW_COLUMNS``. They are not inspected for defects.
        inside_examined: Whether flaws were looked for.
        not_inspected: Rectangles that do not overlap, each with its ``reason``.
        inspected_share: Of the region's area: what is sound, a defect or a flaw.
        reason: Why there is no result, if so.
        withheld: Whether calls were asked for, and there is no result.
    """

    method: str | None
    span_mm: tuple[float, float]
    along_mm: tuple[float, float]
    positions_mm: np.ndarray
    pattern: np.ndarray
    threshold: float | None
    map: np.ndarray | None
    absorption: Absorption | None
    tables: dict[str, pd.DataFrame]
    defects: pd.DataFrame
    flaws: pd.DataFrame
    inside_examined: bool
    not_inspected: pd.DataFrame
    inspected_share: float
    reason: str | None
    withheld: bool

    @property
    def verdict(self) -> str:
        """The result in one line."""
        # Rounding must not turn a part into the whole.
        share = f"{int(100 * self.inspected_share + 1e-6)}% of the region was inspected"
        flaws = f"{_counted(len(self.flaws), 'flaw')} found inside."
        if self.reason and self.defects.empty:
            opening = "No result: the plate was not inspected"
            if self.inspected_share:
                opening = f"No result: only {share}"
            return f"{opening}. {flaws}" if len(self.flaws) else f"{opening}."
        inside = flaws if self.inside_examined else "The inside was not examined."
        defects = f"{_counted(len(self.defects), 'defect')} found."
        # A plate with a flaw must not open like a pass.
        if len(self.flaws) and self.defects.empty:
            return f"{inside} {defects} {share}."
        return f"{defects} {inside} {share}."


def judge(surface: Surface, evidence: Evidence, setup: Setup) -> Findings:
    """Lay the masks, the margins and the flaws over a method's result."""
    shape, pixel_mm = evidence.picture.shape, setup.pixel_mm
    height_mm, width_mm = np.multiply(shape, pixel_mm).tolist()
    left_mm, top_mm = (setup.origin(axis) * pixel_mm for axis in (setup.across, setup.along))
    flaws = evidence.cooling.flaws if evidence.cooling else pd.DataFrame(columns=FLAW_COLUMNS)
    defects = _whole(surface.defects, height_mm)
    defects, given_up = within_the_measured(defects, _hidden(surface, evidence), setup)
    called, doubts = covered(defects, shape, pixel_mm), {Reason.UNCERTAIN: given_up}
    for cause, flags in (*surface.doubts.items(), *evidence.doubts.items()):
        doubts[cause] = doubts.get(cause, False) | flags & (~called | (cause in _UNSEEN))
    uncertain = doubts_at_edges(doubts[Reason.UNCERTAIN], defects, setup)
    doubts[Reason.UNCERTAIN] = given_up | uncertain & ~called
    if surface.no_calls:
        doubts = {Reason.NO_RESULT: np.ones(shape, bool)}
    not_inspected, unknown = _by_reason(doubts, shape, pixel_mm)
    share = 0.0 if surface.no_calls else float(np.mean(~unknown | covered(flaws, shape, pixel_mm)))
    reason = surface.no_calls or _too_little(share, not_inspected)
    pattern, absorption = surface.pattern, surface.absorption
    if absorption:
        unmodelled = not_inspected[not_inspected["reason"].isin([*_UNSEEN, Reason.COOLING])]
        pattern, absorption = _without(covered(unmodelled, shape, pixel_mm), pattern, absorption)
    return Findings(
        method=surface.method,
        span_mm=(left_mm, left_mm + width_mm),
        along_mm=(top_mm, top_mm + height_mm),
        positions_mm=left_mm + (np.arange(len(surface.pattern)) + 0.5) * pixel_mm,
        pattern=pattern,
        threshold=surface.threshold,
        map=surface.map if surface.no_calls else _blanked(surface.map, unknown),
        absorption=absorption,
        tables=surface.tables,
        defects=moved(defects, left_mm, top_mm),
        flaws=moved(flaws, left_mm, top_mm),
        inside_examined=evidence.cooling is not None,
        not_inspected=moved(not_inspected, left_mm, top_mm),
        inspected_share=share,
        reason=reason,
        withheld=surface.withheld if surface.no_calls else bool(reason),
    )


def _whole(defects: pd.DataFrame, height_mm: float) -> pd.DataFrame:
    """Return the defects with every column, the standard ones first."""
    others = [name for name in defects.columns if name not in DEFECT_COLUMNS]
    defects = defects.reindex(columns=[*DEFECT_COLUMNS, *others])
    defects = defects.astype({name: float for name in DEFECT_COLUMNS if name != "absorbs"})
    return defects.fillna({"top_mm": 0.0, "bottom_mm": height_mm})


def _hidden(surface: Surface, evidence: Evidence) -> np.ndarray:
    """Flag the pixels on which no call can rest."""
    hidden = np.zeros(evidence.picture.shape, bool)
    for reason in _UNSEEN if surface.checks_own_calls else _UNSEEN + _DISTURBED:
        hidden |= evidence.doubts.get(reason, False)
    return hidden


def _by_reason(
    doubts: dict[Reason, np.ndarray], shape: tuple[int, ...], pixel_mm: float
) -> tuple[pd.DataFrame, np.ndarray]:
    """Return the rectangles, each pixel under its first reason, and the flags of them all."""
    unknown, tables = np.zeros(shape, bool), []
    for reason in Reason:
        flags = doubts.get(reason, False) & ~unknown
        tables.append(rectangles(flags, pixel_mm).assign(reason=str(reason)))
        unknown |= flags
    return pd.concat(tables, ignore_index=True), unknown


def _too_little(share: float, not_inspected: pd.DataFrame) -> str | None:
    if share >= MIN_INSPECTED_SHARE:
        return None
    left, right, top, bottom = (not_inspected[name] for name in AREA)
    most = ((right - left) * (bottom - top)).groupby(not_inspected["reason"]).sum().idxmax()
    return f"Less than a tenth of the region could be inspected. The main reason: {most}."


def _blanked(values: np.ndarray | None, unknown: np.ndarray) -> np.ndarray | None:
    """Return a map with NaN where most of a band was not inspected, lest it look sound."""
    if values is None:
        return None
    shares = np.stack([rows.mean(axis=0) for rows in np.array_split(unknown, len(values))])
    return np.where(shares > 0.5, np.nan, values)


def _without(
    flags: np.ndarray, pattern: np.ndarray, absorption: Absorption
) -> tuple[np.ndarray, Absorption]:
    """Blank a measured absorption where the heat model does not hold, or nothing was seen."""
    whole = flags.all(axis=0)
    hidden = flags if len(absorption.value) > 1 else whole
    maps = (absorption.value, absorption.low, absorption.high)
    blanked = Absorption(*(np.where(hidden, np.nan, each) for each in maps))
    return np.where(whole, np.nan, pattern), blanked


def _counted(count: int, noun: str) -> str:
    return f"1 {noun} was" if count == 1 else f"{count or 'No'} {noun}s were"
