"""Gathers the page's figures, and makes those along the plate, which zoom together."""

import numpy as np
import pandas as pd

from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.close_ups import close_ups
from proxfold.inspection.report.fits import fit_figures
from proxfold.inspection.report.orientation import Orientation
from proxfold.inspection.report.packing import fair_share
from proxfold.inspection.report.plate_map import (
    GREY,
    crosses_region,
    extent_of,
    marks_of,
    plate_map,
)
from proxfold.inspection.report.signals import Signal, signals_of
from proxfold.inspection.report.traces import (
    BAR_MARGIN,
    COLOURS,
    THEME,
    Grid,
    Json,
    Scale,
    heat_map,
    largest,
    rectangles,
    rise_title,
)
from proxfold.inspection.report.uninspected import blind_stretches
from proxfold.inspection.surface import AREA, Reason

# All maps together. Each cell takes less than 3 bytes, and plotly.js 2.1 MB of the page's 5.
_CELLS = 560_000
_HEAT = ("#000004", "#420a68", "#932667", "#dd513a", "#fca50a", "#fcffa4")


def figures_of(inspection: Inspection) -> Json:
    """Return what ``plots.js`` draws, with each figure under the id of its element."""
    signals, orientation = signals_of(inspection), Orientation.of(inspection.setup)
    linked: dict[str, Json] = {"plate": plate_map(inspection) | {"is_map": True}}
    spots = not crosses_region(inspection.findings.defects, inspection).all()
    for name, signal in signals.items():
        linked[name] = _curve(signal, inspection, spots and signal.has_rows and name != "cooling")
    linked |= _maps(inspection, signals)
    has_rows = inspection.shots.image_shape[0] > 1
    for figure in linked.values():
        figure["layout"]["xaxis"] = {"title": {"text": orientation.x_title}}
        if figure.get("is_map"):
            figure["layout"]["yaxis"] = {
                "title": {"text": orientation.y_title},
                "visible": has_rows,
            }
    x, y = extent_of(inspection)
    return {
        "template": THEME,
        "whole": {"x": x, "y": orientation.y_range(*y)},
        "linked": linked,
        "others": fit_figures(inspection),
        "close_ups": close_ups(inspection, signals),
    }


def _curve(signal: Signal, inspection: Inspection, extremes: bool) -> Json:
    """Return a signal of all rows, over the calls and uninspected areas that cross them all."""
    findings = inspection.findings
    data, layout = signal.profile(findings.span_mm, extremes=extremes)
    bottom, top = layout["yaxis"]["range"]
    marks, unknown = marks_of(findings), blind_stretches(inspection)
    marks = marks[crosses_region(marks, inspection)]
    areas = [(unknown, COLOURS["not_inspected"]), (marks, marks["kind"].map(COLOURS).tolist())]
    shading = [
        rectangles(table.assign(top_mm=bottom, bottom_mm=top), {"color": colour, "opacity": alpha})
        for (table, colour), alpha in zip(areas, (0.55, 0.25), strict=True)
    ]
    layout |= {"margin": {"t": 8}, "hovermode": "x"}
    return {"data": [*shading, *data], "layout": layout, "height": 140, "extremes": extremes}


def _maps(inspection: Inspection, signals: dict[str, Signal]) -> dict[str, Json]:
    evidence, findings = inspection.evidence, inspection.findings
    maps = {f"{name}-map": (s.grid, s.scale) for name, s in signals.items() if s.has_rows}
    if len(evidence.picture) > 1:
        picture = Grid(evidence.picture, findings.span_mm, findings.along_mm)
        maps["picture"] = picture, _rise_scale(evidence.picture, inspection)
    lines = _by_shot(evidence.thermograms, evidence.thermogram_shots, inspection)
    shots = {"thermograms": (lines, _rise_scale(evidence.thermograms, inspection))}
    # Where the heat is as sharp as the pixels, no mode is left over for a residual.
    if (residual := inspection.residual) is not None and residual.any():
        limit = largest(np.abs(residual), 4)
        scale = Scale.even("Residual / noise", -limit, limit, ("#0b4f8a", "white", "#a32b00"))
        shots["residual"] = _by_shot(residual, evidence.rereading.numbers, inspection), scale
    cells = fair_share([grid.values.size for grid, _ in (maps | shots).values()], _CELLS)
    layout = {"margin": {"t": BAR_MARGIN}, "plot_bgcolor": COLOURS["not_inspected"]}
    figures: dict[str, Json] = {
        name: {"data": [heat_map(grid, scale, cells)], "layout": {**layout}, "is_map": True}
        for name, (grid, scale) in maps.items()
    }
    # Without calls all is uninspected, and grey would only hide what there is to see.
    if findings.inspected_share:
        unknown = findings.not_inspected
        unjudged = unknown[unknown["reason"] != Reason.COOLING]
        for name in {f"{name}-map" for name in signals} & set(figures):
            areas = unjudged if name == "cooling-map" else unknown
            figures[name]["data"].append(rectangles(areas, GREY, opacity=0.85))
    if "picture" in figures:
        outline = {"color": "rgba(0,0,0,0)", "line": {"width": 1.5, "color": "#35d0ff"}}
        figures["picture"]["data"].append(rectangles(_masks(inspection), outline))
    for name, (grid, scale) in shots.items():
        axis = {"title": {"text": "Shot"}, "range": grid.y[::-1]}
        figures[name] = {
            "data": [heat_map(grid, scale, cells, row="shot %{y:.0f}")],
            "layout": {**layout, "yaxis": axis | ({"dtick": 1} if len(grid.values) < 6 else {})},
            "height": min(40 + 12 * len(grid.values), 170),
        }
    return figures


def _masks(inspection: Inspection) -> pd.DataFrame:
    setup = inspection.setup
    rows, positions = inspection.shots.image_shape
    edges = [
        [*(mask.span(setup.across) or (0, positions)), *(mask.span(setup.along) or (0, rows))]
        for mask in setup.masks
    ]
    return pd.DataFrame(np.reshape(edges, (-1, 4)) * setup.pixel_mm, columns=AREA)


def _by_shot(lines: np.ndarray, numbers: np.ndarray, inspection: Inspection) -> Grid:
    """Give each shot of the input its own row, which stays empty if the shot was dropped."""
    values = np.full((len(inspection.shots), lines.shape[1]), np.nan, np.float32)
    values[numbers] = lines
    return Grid(values, inspection.findings.span_mm, (-0.5, len(values) - 0.5))


def _rise_scale(values: np.ndarray, inspection: Inspection) -> Scale:
    """Return a scale that a few faulty pixels do not set."""
    finite = values[np.isfinite(values)]
    low, high = np.quantile(finite, [0.005, 0.998]).tolist() if finite.size else (0, 1)
    return Scale.even(rise_title(inspection.shots.unit), low, high, _HEAT)
