"""All figures of the page: those along the plate, which zoom together, and those of the fits."""

import numpy as np
import pandas as pd

from proxfold.inspection.checks.agreement import Agreement
from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.close_ups import close_ups
from proxfold.inspection.report.orientation import Orientation
from proxfold.inspection.report.packing import fair_share
from proxfold.inspection.report.plate_map import extent_of, marks_of, plate_map
from proxfold.inspection.report.signals import Signal, signals_of
from proxfold.inspection.report.traces import (
    COLOURS,
    THEME,
    Grid,
    Json,
    Scale,
    as_text,
    heat_map,
    rectangles,
)
from proxfold.inspection.surface import AREA

# All maps together. Each cell takes less than 3 bytes, and plotly.js 2.1 MB of the page's 5.
_CELLS = 560_000
_HEAT = ("#000004", "#420a68", "#932667", "#dd513a", "#fca50a", "#fcffa4")
_BAR_MARGIN = {"t": 40}


def figures_of(inspection: Inspection) -> Json:
    """Return what ``plots.js`` draws, with each figure under the id of its element."""
    signals, orientation = signals_of(inspection), Orientation.of(inspection.setup)
    linked = {"plate": plate_map(inspection) | {"is_map": True}}
    linked |= {name: _curve(signal, inspection) for name, signal in signals.items()}
    linked |= _maps(inspection, signals)
    for figure in linked.values():
        figure["layout"]["xaxis"] = {"title": {"text": orientation.x_title}}
        if figure.get("is_map"):
            figure["layout"]["yaxis"] = {"title": {"text": orientation.y_title}}
    x, y = extent_of(inspection)
    agreement = inspection.evidence.agreement
    return {
        "template": THEME,
        "whole": {"x": x, "y": orientation.y_range(*y)},
        "linked": linked,
        "others": _course(inspection, agreement) if agreement else {},
        "close_ups": close_ups(inspection, signals),
    }


def _curve(signal: Signal, inspection: Inspection) -> Json:
    """Return a signal of all rows, over the calls and the stretches where no row was inspected."""
    findings = inspection.findings
    data, layout = signal.profile(findings.span_mm)
    bottom, top = layout["yaxis"]["range"]
    marks, unknown = marks_of(findings), findings.not_inspected
    heights = unknown["bottom_mm"] - unknown["top_mm"]
    unknown = unknown[heights > np.ptp(findings.along_mm) - inspection.setup.pixel_mm / 2]
    areas = [(unknown, COLOURS["not_inspected"]), (marks, marks["kind"].map(COLOURS).tolist())]
    shading = [
        rectangles(table.assign(top_mm=bottom, bottom_mm=top), {"color": colour, "opacity": alpha})
        for (table, colour), alpha in zip(areas, (0.55, 0.25), strict=True)
    ]
    layout |= {"margin": {"t": 8}, "hovermode": "x"}
    return {"data": [*shading, *data], "layout": layout, "height": 140}


def _maps(inspection: Inspection, signals: dict[str, Signal]) -> dict[str, Json]:
    evidence, findings = inspection.evidence, inspection.findings
    maps = {f"{name}-map": (s.grid, s.scale) for name, s in signals.items() if s.has_rows}
    if len(evidence.picture) > 1:
        picture = Grid(evidence.picture, findings.span_mm, findings.along_mm)
        maps["picture"] = picture, _rise_scale(evidence.picture, inspection)
    lines = _by_shot(evidence.thermograms, evidence.thermogram_shots, inspection)
    shots = {"thermograms": (lines, _rise_scale(evidence.thermograms, inspection))}
    if (residual := inspection.residual) is not None:
        limit = max(4.0, float(np.abs(residual).max()))
        scale = Scale.even("Residual / noise", -limit, limit, ("#0b4f8a", "white", "#a32b00"))
        shots["residual"] = _by_shot(residual, evidence.rereading.numbers, inspection), scale
    cells = fair_share([grid.values.size for grid, _ in (maps | shots).values()], _CELLS)
    layout = {"margin": _BAR_MARGIN, "plot_bgcolor": COLOURS["not_inspected"]}
    figures: dict[str, Json] = {
        name: {"data": [heat_map(grid, scale, cells)], "layout": {**layout}, "is_map": True}
        for name, (grid, scale) in maps.items()
    }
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
    return Scale.even(f"Rise ({_unit(inspection)})", low, high, _HEAT)


def _unit(inspection: Inspection) -> str:
    return as_text(inspection.shots.unit or "as stored")


def _course(inspection: Inspection, agreement: Agreement) -> dict[str, Json]:
    """Return the mean course in time with the model's, and what the model leaves in each mode."""
    setup = inspection.setup
    frames, modes = agreement.residual_rms.shape
    step_s, first_s = 1 / (setup.frame_rate_hz or 1), -agreement.used.pulse_start_s
    clock = {"type": "scatter", "x0": first_s, "dx": step_s, "yhoverformat": ".3~g"}
    dots = {"mode": "markers", "marker": {"size": 4, "color": COLOURS["curve"]}}
    line = {"mode": "lines", "line": {"color": COLOURS["more"], "width": 1.5}}
    pulse = {"type": "rect", "x0": 0, "x1": setup.pulse_s, "yref": "y domain", "y0": 0, "y1": 1}
    shade = {"fillcolor": "#fdeec8", "line": {"width": 0}, "layer": "below"}
    step_per_mm = 1 / (2 * np.ptp(inspection.findings.span_mm))
    left = Grid(
        agreement.residual_rms.T,
        (first_s - step_s / 2, first_s + (frames - 0.5) * step_s),
        (-step_per_mm / 2, (modes - 0.5) * step_per_mm),
    )
    highest = float(np.fmax.reduce(left.values, axis=None, initial=3))
    scale = Scale.even("Residual / noise", 0, highest, ("white", "#9db8d2", "#0b2f52"))
    hover = "%{x:.3~g} s, %{y:.3~g} per mm<br>Residual / noise: %{z:.3~g}<extra></extra>"

    def layout(title: str, top: int) -> Json:
        return {
            "xaxis": {"title": {"text": "Time from the start of the pulse (s)"}, "range": left.x},
            "yaxis": {"title": {"text": title}, "fixedrange": True},
            "margin": {"l": 54, "r": 14, "t": top, "b": 40, "autoexpand": False},
            "height": 190 + top,
        }

    return {
        "course": {
            "data": [
                {**clock, **dots, "name": "measured", "y": agreement.measured},
                {**clock, **line, "name": "model", "y": agreement.modelled},
            ],
            "layout": layout(f"Rise ({_unit(inspection)})", 8)
            | {"shapes": [pulse | shade], "hovermode": "x unified"},
        },
        "course-residual": {
            "data": [heat_map(left, scale, 20_000) | {"hovertemplate": hover}],
            "layout": layout("Frequency (1/mm)", _BAR_MARGIN["t"]),
        },
    }
