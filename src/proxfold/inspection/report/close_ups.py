"""A close view of each defect and flaw, with its edges, their intervals and the threshold."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.orientation import Orientation
from proxfold.inspection.report.plate_map import crosses_region, marks_of
from proxfold.inspection.report.signals import Signal
from proxfold.inspection.report.traces import COLOURS, Json, Span, heat_map

MOST_CLOSE_UPS = 300
"""Of each kind. More would not fit in the page's size, nor be read."""

# Two fit side by side on A4, and one on a phone.
_WIDTH, _CURVE_HEIGHT, _MAP_HEIGHT, _GAP = 310, 115, 118, 12
_MARGIN = {"l": 48, "r": 10, "t": 6, "b": 38, "autoexpand": False}
_PLOT_WIDTH = _WIDTH - _MARGIN["l"] - _MARGIN["r"]
_CELLS = 120_000


def close_ups(inspection: Inspection, signals: Mapping[str, Signal]) -> dict[str, Json]:
    """Return a figure for each anchor of ``marks_of``."""
    findings = inspection.findings
    rows = [*findings.defects.to_dict("records"), *findings.flaws.to_dict("records")]
    marks = marks_of(findings)
    crossing = crosses_region(marks, inspection)
    shown = marks.groupby(marks["kind"] == "flaw").head(MOST_CLOSE_UPS)
    return {
        mark.anchor: _close_up(
            inspection,
            signals["cooling"] if mark.kind == "flaw" else next(iter(signals.values())),
            rows[mark.Index] | {"crosses": crossing[mark.Index]},
            COLOURS[mark.kind],
            _CELLS // len(shown),
        )
        for mark in shown.itertuples()
    }


def _close_up(
    inspection: Inspection, signal: Signal, area: Mapping[str, Any], colour: str, cells: int
) -> Json:
    findings, pixel_mm = inspection.findings, inspection.setup.pixel_mm
    orientation = Orientation.of(inspection.setup)
    across, along = (area["left_mm"], area["right_mm"]), (area["top_mm"], area["bottom_mm"])
    bounds = [
        (area.get(f"{side}_low_mm", np.nan), area.get(f"{side}_high_mm", np.nan))
        for side in ("left", "right")
    ]
    mapped = signal.has_rows and not area["crosses"]
    reach = np.array([across, *bounds])
    width_mm = max(np.nanmax(reach) - np.nanmin(reach), 8 * pixel_mm)
    x = _around((np.nanmin(reach), np.nanmax(reach)), 2.5 * width_mm, findings.span_mm)
    # The middle of a round spot shows its full width.
    middle = _around(along, np.ptp(along) / 3, along) if mapped else None
    data, layout = signal.profile(x, middle)
    edge = {"line": {"color": colour, "width": 1.5}}
    shade = {"fillcolor": colour, "opacity": 0.22, "line": {"width": 0}, "layer": "below"}
    upright = {"yref": "y domain", "y0": 0, "y1": 1}
    layout["shapes"] += [
        *({"type": "line", "x0": at, "x1": at, **upright, **edge} for at in across),
        *({"type": "rect", "x0": a, "x1": b, **upright, **shade} for a, b in bounds if a <= b),
    ]
    height, y = _CURVE_HEIGHT, findings.along_mm
    if mapped:
        height += _GAP + _MAP_HEIGHT
        y = _around(along, max(np.ptp(x) * _MAP_HEIGHT / _PLOT_WIDTH, 1.3 * np.ptp(along)), y)
        picture = heat_map(signal.grid.cropped(x, y), signal.scale, cells)
        data.append(picture | {"yaxis": "y2", "showscale": False})
        corners = {"x0": across[0], "x1": across[1], "y0": along[0], "y1": along[1]}
        layout["shapes"].append(
            {"type": "rect", "yref": "y2", **corners, "line": {"color": "black", "width": 1}}
        )
        layout["yaxis"]["domain"] = [0, _CURVE_HEIGHT / height]
        layout["yaxis2"] = {
            "domain": [1 - _MAP_HEIGHT / height, 1],
            "range": orientation.y_range(*y),
            "title": {"text": orientation.y_title},
        }
        # The map has gaps where nothing was inspected.
        layout["shapes"].append(
            {"type": "rect", "xref": "x domain", "yref": "y2 domain", "layer": "below"}
            | {"x0": 0, "x1": 1, "y0": 0, "y1": 1, "line": {"width": 0}}
            | {"fillcolor": COLOURS["not_inspected"]}
        )
    layout |= {
        "xaxis": {"range": x, "title": {"text": orientation.x_title}},
        "width": _WIDTH,
        "height": height + _MARGIN["t"] + _MARGIN["b"],
        "margin": _MARGIN,
    }
    return {"data": data, "layout": layout, "view": {"x": x, "y": y}}


def _around(span: Span, length: float, limits: Span) -> Span:
    """Return a stretch of some length about the centre of a span, cut off at the limits."""
    centre = (span[0] + span[1]) / 2
    return max(centre - length / 2, limits[0]), min(centre + length / 2, limits[1])
