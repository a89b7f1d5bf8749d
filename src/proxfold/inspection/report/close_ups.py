"""A close view of each defect and flaw, with its edges, their intervals and the threshold."""

from collections.abc import Mapping

import numpy as np

from proxfold.inspection.findings import Findings
from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.orientation import Orientation
from proxfold.inspection.report.plate_map import crosses_region, marks_of
from proxfold.inspection.report.signals import Signal
from proxfold.inspection.report.traces import COLOURS, Json, Span, heat_map, shading
from proxfold.inspection.surface import AREA

MOST_CLOSE_UPS = 300
"""Of each kind. More would not fit in the page's size, nor be read."""

# Two fit side by side on A4, and one on a phone.
_WIDTH, _CURVE_HEIGHT, _MAP_HEIGHT, _GAP = 310, 115, 118, 12
_MARGIN = {"l": 48, "r": 10, "t": 6, "b": 38, "autoexpand": False}
_PLOT_WIDTH = _WIDTH - _MARGIN["l"] - _MARGIN["r"]
_CELLS = 120_000


def close_ups(inspection: Inspection, signals: Mapping[str, Signal]) -> dict[str, Json]:
    """Return a figure for each anchor of ``marks_of``."""
    findings, marks, figures = inspection.findings, marks_of(inspection.findings), {}
    rows = [*findings.defects.to_dict("records"), *findings.flaws.to_dict("records")]
    crossing = crosses_region(marks, inspection)
    shown = marks.groupby(marks["kind"] == "flaw").head(MOST_CLOSE_UPS)
    for index, anchor, kind in shown[["anchor", "kind"]].itertuples():
        signal = signals["cooling"] if kind == "flaw" else next(iter(signals.values()))
        mapped = signal.has_rows and not crossing[index]
        figures[anchor] = _curve(inspection, signal, rows[index], kind, mapped)
        if mapped:
            _add_map(figures[anchor], inspection, signal, rows[index], _CELLS // len(shown))
    return figures


def _curve(inspection: Inspection, signal: Signal, area: Json, kind: str, mapped: bool) -> Json:
    setup, findings, colour = inspection.setup, inspection.findings, COLOURS[kind]
    across, along = _spans(area)
    intervals = [
        (area.get(f"{side}_low_mm", np.nan), area.get(f"{side}_high_mm", np.nan))
        for side in ("left", "right")
    ]
    intervals = [interval for interval in intervals if np.isfinite(interval).all()]
    reach = np.min([across, *intervals]), np.max([across, *intervals])
    # A flaw disturbs the cooling for a few thicknesses around it.
    least_mm = 6 * setup.spread_mm if kind == "flaw" else 20 * setup.pixel_mm
    x = _around(reach, max(2.5 * np.ptp(reach), least_mm), findings.span_mm)
    # The middle of a round spot shows its full width.
    data, layout = signal.profile(x, _around(along, np.ptp(along) / 3, along) if mapped else None)
    # All of a flaw is uninspected for defects, which says nothing about its cooling.
    unknown = [] if kind == "flaw" else _uninspected(findings, x, sum(along) / 2)
    layout["shapes"] += [
        *(shading(span, COLOURS["not_inspected"], 0.55) for span in unknown),
        *(shading(interval, colour, 0.22) for interval in intervals),
        *(
            {"type": "line", "x0": at, "x1": at, "yref": "y domain", "y0": 0, "y1": 1}
            | {"line": {"color": colour, "width": 1.5}}
            for at in across
        ),
    ]
    layout |= {
        "xaxis": {"range": x, "title": {"text": Orientation.of(setup).x_title}},
        "width": _WIDTH,
        "height": _MARGIN["t"] + _CURVE_HEIGHT + _MARGIN["b"],
        "margin": _MARGIN,
    }
    return {"data": data, "layout": layout, "view": {"x": x, "y": findings.along_mm}}


def _add_map(figure: Json, inspection: Inspection, signal: Signal, area: Json, cells: int) -> None:
    """Put the map around an area above its curve, to scale where that fits."""
    (across, along), layout, x = _spans(area), figure["layout"], figure["view"]["x"]
    length = max(np.ptp(x) * _MAP_HEIGHT / _PLOT_WIDTH, 1.3 * np.ptp(along))
    figure["view"]["y"] = y = _around(along, length, inspection.findings.along_mm)
    picture = heat_map(signal.grid.cropped(x, y), signal.scale, cells)
    figure["data"].append(picture | {"yaxis": "y2", "showscale": False})
    box = {"type": "rect", "x0": across[0], "x1": across[1], "y0": along[0], "y1": along[1]}
    layout["shapes"] += [
        box | {"yref": "y2", "line": {"color": "black", "width": 1}},
        shading(x, COLOURS["not_inspected"], 1) | {"yref": "y2 domain"},
    ]
    orientation, height = Orientation.of(inspection.setup), _MAP_HEIGHT + _GAP + _CURVE_HEIGHT
    layout["height"] += _MAP_HEIGHT + _GAP
    layout["yaxis"]["domain"] = [0, _CURVE_HEIGHT / height]
    layout["yaxis2"] = {
        "domain": [1 - _MAP_HEIGHT / height, 1],
        "range": orientation.y_range(*y),
        "title": {"text": orientation.y_title},
    }


def _spans(area: Json) -> tuple[Span, Span]:
    return (area["left_mm"], area["right_mm"]), (area["top_mm"], area["bottom_mm"])


def _uninspected(findings: Findings, x: Span, row_mm: float) -> list[Span]:
    """Return the stretches of one row that were not inspected, and that reach into a view."""
    left, right, top, bottom = findings.not_inspected[AREA].to_numpy(float).T
    seen = (left < x[1]) & (x[0] < right) & (top <= row_mm) & (row_mm < bottom)
    return list(zip(left[seen], right[seen], strict=True))


def _around(span: Span, length: float, limits: Span) -> Span:
    """Return a stretch of some length about the centre of a span, cut off at the limits."""
    centre = (span[0] + span[1]) / 2
    return max(centre - length / 2, limits[0]), min(centre + length / 2, limits[1])
