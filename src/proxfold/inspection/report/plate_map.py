"""The map on the first screen: every place of the plate under its verdict."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from proxfold.inspection.findings import Findings
from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.traces import COLOURS, Json, Span, rectangles
from proxfold.inspection.surface import AREA, Reason

# Of the region's size. A wider view of what was left out would only shrink all the rest.
_FRINGE = 0.1
# Hatching tells areas apart on a printer without colour.
_HATCHING = {"fillmode": "overlay", "fgcolor": "white", "size": 7, "solidity": 0.15}
GREY = {"color": COLOURS["not_inspected"], "pattern": {**_HATCHING, "shape": "/"}}


def marks_of(findings: Findings) -> pd.DataFrame:
    """Return the defects and the flaws, each with its ``label``, ``anchor`` and ``kind``."""
    defects, flaws = findings.defects, findings.flaws
    numbers = [range(1, len(table) + 1) for table in (defects, flaws)]
    return pd.DataFrame(
        np.vstack([table[AREA].to_numpy(float) for table in (defects, flaws)]), columns=AREA
    ).assign(
        label=[*map(str, numbers[0]), *(f"F{number}" for number in numbers[1])],
        anchor=[*(f"defect-{n}" for n in numbers[0]), *(f"flaw-{n}" for n in numbers[1])],
        kind=[*np.where(defects["absorbs"] == "less", "less", "more"), *["flaw"] * len(flaws)],
    )


def crosses_region(areas: pd.DataFrame, inspection: Inspection) -> pd.Series:
    """Tell which areas reach over all rows."""
    whole_mm = np.ptp(inspection.findings.along_mm) - inspection.setup.pixel_mm / 2
    return areas["bottom_mm"] - areas["top_mm"] > whole_mm


def extent_of(inspection: Inspection) -> tuple[Span, Span]:
    """Return the ends of both axes: the region, and a fringe of the image around it."""
    findings = inspection.findings
    height_mm, width_mm = np.multiply(inspection.shots.image_shape, inspection.setup.pixel_mm)

    def widened(span: Span, end_mm: float) -> Span:
        fringe = max(_FRINGE * (span[1] - span[0]), inspection.setup.pixel_mm)
        return max(span[0] - fringe, 0), min(span[1] + fringe, end_mm)

    return widened(findings.span_mm, width_mm), widened(findings.along_mm, height_mm)


def plate_map(inspection: Inspection) -> Json:
    """Return the figure. The page's script places the numbers, since that depends on the zoom."""
    findings, marks = inspection.findings, marks_of(inspection.findings)
    unknown = findings.not_inspected
    region = pd.DataFrame([(*findings.span_mm, *findings.along_mm)], columns=AREA)
    # A mask stays in sight on a defect, whose edge under it is only an estimate.
    unread = unknown["reason"].isin([Reason.MASKED, Reason.UNREAD])
    under, over = (
        rectangles(areas, GREY, hovertext=_places("Not inspected: " + areas["reason"], areas))
        for areas in (unknown[~unread], unknown[unread])
    )
    called = [_called(marks[marks["kind"] == kind], kind) for kind in ("flaw", "more", "less")]
    return {
        "data": [rectangles(region, {"color": COLOURS["sound"]}), under, *called, over],
        "layout": {"plot_bgcolor": COLOURS["outside"], "margin": {"t": 8}},
        "marks": [
            {
                "text": mark.label,
                "target": mark.anchor,
                "color": COLOURS[mark.kind],
                "is_spot": not crosses,
                "x": [mark.left_mm, mark.right_mm],
                "y": [mark.top_mm, mark.bottom_mm],
            }
            for mark, crosses in zip(
                marks.itertuples(), crosses_region(marks, inspection), strict=True
            )
        ],
    }


def _called(marks: pd.DataFrame, kind: str) -> Json:
    red, green, blue = bytes.fromhex(COLOURS[kind][1:])
    marker = {
        # The boxes of slanting defects overlap, so each lets the other's outline through.
        "color": f"rgba({red},{green},{blue},0.75)",
        # The outline keeps a defect in sight that is narrower than a pixel of the screen.
        "line": {"width": 1.3, "color": COLOURS[kind]},
        "pattern": {**_HATCHING, "shape": "x" if kind == "flaw" else ""},
    }
    names = [f"{'Flaw' if kind == 'flaw' else 'Defect'} {label}" for label in marks["label"]]
    anchors = marks["anchor"].tolist()
    return rectangles(marks, marker, hovertext=_places(names, marks), customdata=anchors)


def _places(names: Iterable[str], areas: pd.DataFrame) -> list[str]:
    spans = zip(names, areas["left_mm"], areas["right_mm"], strict=True)
    return [f"{name}<br>{left:.2f} to {right:.2f} mm" for name, left, right in spans]
