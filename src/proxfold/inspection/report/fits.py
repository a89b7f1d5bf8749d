"""The figures that show how well the heat model and the light were fitted."""

import numpy as np
import pandas as pd

from proxfold.inspection.checks.agreement import Agreement
from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.traces import (
    BAR_MARGIN,
    COLOURS,
    Grid,
    Json,
    Scale,
    heat_map,
    largest,
    rise_title,
    shading,
)

_DOTS = {"mode": "markers", "marker": {"size": 4, "color": COLOURS["curve"]}}


def fit_figures(inspection: Inspection) -> dict[str, Json]:
    """Return the course in time, and each column of a table that has a row for every shot."""
    agreement = inspection.evidence.agreement
    figures = _course(inspection, agreement) if agreement else {}
    for name, table in inspection.findings.tables.items():
        if table.columns[0] == "shot":
            stem = name.replace(" ", "-")
            figures |= {f"{stem}-{column}": _by_shot(table, column) for column in table.columns[1:]}
    return figures


def heading(name: str) -> str:
    """Return a table's or a column's name as words: ``shift_mm`` becomes "Shift (mm)"."""
    words = name.replace("_", " ")
    words = f"{words.removesuffix(' mm')} (mm)" if words.endswith(" mm") else words
    return words[:1].upper() + words[1:]


def _course(inspection: Inspection, agreement: Agreement) -> dict[str, Json]:
    """Return the mean course in time with the model's, and what the model leaves in each mode."""
    setup = inspection.setup
    frames, modes = agreement.residual_rms.shape
    step_s, first_s = 1 / (setup.frame_rate_hz or 1), -agreement.used.pulse_start_s
    clock = {"type": "scatter", "x0": first_s, "dx": step_s, "yhoverformat": ".3~g"}
    line = {"mode": "lines", "line": {"color": COLOURS["more"], "width": 1.5}}
    step_per_mm = 1 / (2 * np.ptp(inspection.findings.span_mm))
    left = Grid(
        agreement.residual_rms.T,
        (first_s - step_s / 2, first_s + (frames - 0.5) * step_s),
        (-step_per_mm / 2, (modes - 0.5) * step_per_mm),
    )
    highest = largest(left.values, 3)
    scale = Scale.even("Residual / noise", 0, highest, ("white", "#9db8d2", "#0b2f52"))
    time = {"title": {"text": "Time from the start of the pulse (s)"}, "range": left.x}
    hover = "%{x:.3~g} s, %{y:.3~g} per mm<br>Residual / noise: %{z:.3~g}<extra></extra>"

    return {
        "course": {
            "data": [
                {**clock, **_DOTS, "name": "measured", "y": agreement.measured},
                {**clock, **line, "name": "model", "y": agreement.modelled},
            ],
            "layout": _layout(time, rise_title(inspection.shots.unit))
            | {"shapes": [shading((0, setup.pulse_s), "#fdeec8", 1)], "hovermode": "x unified"},
        },
        "course-residual": {
            "data": [heat_map(left, scale, 20_000) | {"hovertemplate": hover}],
            "layout": _layout(time, "Frequency (1/mm)", top=BAR_MARGIN),
        },
    }


def _by_shot(table: pd.DataFrame, column: str) -> Json:
    dots = {
        "type": "scatter",
        "x": table["shot"].tolist(),
        "y": table[column].to_numpy(float),
        "hovertemplate": "Shot %{x}: %{y:.3~g}<extra></extra>",
    }
    layout = _layout({"title": {"text": "Shot"}}, heading(column), height=110)
    return {"data": [dots | _DOTS], "layout": layout}


def _layout(xaxis: Json, title: str, height: int = 150, top: int = 8) -> Json:
    return {
        "xaxis": xaxis,
        "yaxis": {"title": {"text": title}, "fixedrange": True},
        "margin": {"l": 60, "r": 14, "t": top, "b": 40, "autoexpand": False},
        "height": top + height + 40,
    }
