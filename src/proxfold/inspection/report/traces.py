"""The parts of which the page's figures are made, in the JSON of plotly.js.

Plain dictionaries spare each run the import of plotly's own classes; the tests validate them.
"""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from proxfold.inspection.report.packing import block_for, thinned
from proxfold.inspection.surface import AREA

Json = dict[str, Any]
Span = tuple[float, float]

COLOURS = {
    "sound": "#e2f1ea",
    "more": "#c94a08",
    "less": "#0b66b0",
    "doubtful": "#f2c08c",
    "strongest": "#8f2d00",
    "flaw": "#8e3a9d",
    "not_inspected": "#b4bac0",
    "outside": "#868e96",
    "curve": "#1c2329",
}
_AXIS = {
    "showline": True,
    "linecolor": "#55606a",
    "ticks": "outside",
    "ticklen": 3,
    "zeroline": False,
    "showgrid": False,
    "automargin": False,
    "title": {"standoff": 5, "font": {"size": 12}},
}
THEME = {
    "layout": {
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": COLOURS["curve"]},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "barmode": "overlay",
        "showlegend": False,
        "hoverlabel": {"bgcolor": "white", "font": {"color": COLOURS["curve"]}},
    }
}
BAR_MARGIN = 40
"""The room for a colour bar above a map, in pixels."""
_MOST_POINTS = 16_000


@dataclass(frozen=True)
class Scale:
    """What the values of a map mean, and how they are coloured.

    Attributes:
        name: With the unit.
        stops: Values with their colours, from the lowest to the highest.
        neutral: The value that says least, and that gives way when a map must be thinned.
    """

    name: str
    stops: Sequence[tuple[float, str]]
    neutral: float = 0

    @classmethod
    def even(cls, name: str, low: float, high: float, colours: Sequence[str]) -> Scale:
        """Return a scale with colours at equal steps."""
        values = np.linspace(low, high if high > low else low + 1, len(colours))
        return cls(name, list(zip(values.tolist(), colours, strict=True)))


@dataclass(frozen=True)
class Grid:
    """Values in equal cells.

    Attributes:
        values: (rows, positions), NaN where unknown.
        x: The outer edges of the positions.
        y: Those of the rows.
    """

    values: np.ndarray
    x: Span
    y: Span

    @property
    def steps(self) -> tuple[float, float]:
        """The width and the height of a cell."""
        rows, columns = self.values.shape
        return (self.x[1] - self.x[0]) / columns, (self.y[1] - self.y[0]) / rows

    def cells(self, x: Span, y: Span) -> tuple[slice, slice]:
        """Return the rows and the positions that reach into a rectangle."""
        width, height = self.steps
        return _cells(y, self.y[0], height), _cells(x, self.x[0], width)

    def cropped(self, x: Span, y: Span) -> Grid:
        """Return the cells that reach into a rectangle."""
        (rows, columns), (width, height) = self.cells(x, y), self.steps
        values = self.values[rows, columns]
        left, top = self.x[0] + columns.start * width, self.y[0] + rows.start * height
        right, bottom = left + values.shape[1] * width, top + len(values) * height
        return Grid(values, (left, right), (top, bottom))


def as_text(text: str) -> str:
    """Keep plotly from reading tags or fields in words that came with a user's file."""
    return html.escape(text, quote=False).replace("%{", "&#37;{")


def largest(values: np.ndarray, least: float) -> float:
    """Return the end of a scale: the largest finite value, but no less than some."""
    return float(np.max(values, initial=least, where=np.isfinite(values)))


def rise_title(unit: str | None) -> str:
    """Return the name of a rise in temperature, in the data's own unit."""
    return f"Rise ({as_text(unit or 'as stored')})"


def curve(values: np.ndarray, x: Span, name: str, neutral: float = 0, **style: Any) -> Json:
    """Return a line through the centres of equal cells between two edges."""
    block = block_for((1, len(values)), _MOST_POINTS)
    step = (x[1] - x[0]) / len(values) * block[1]
    return {
        "type": "scatter",
        "mode": "lines",
        "x0": x[0] + step / 2,
        "dx": step,
        "y": thinned(values[None], block, neutral)[0],
        "line": {"color": COLOURS["curve"], "width": 1.3},
        "hovertemplate": f"%{{x:.2f}} mm<br>{name}: %{{y:.3~g}}<extra></extra>",
        **style,
    }


def interval_band(low: np.ndarray, high: np.ndarray, x: Span, neutral: float) -> list[Json]:
    """Return the shaded band between two curves."""
    # Across a gap plotly would fill from one piece to the next, so the band closes there.
    low, high = (np.where(np.isfinite(low + high), bound, neutral) for bound in (low, high))
    style: Json = {"line": {"width": 0}, "hovertemplate": None, "hoverinfo": "skip"}
    return [
        curve(low, x, "", neutral, **style),
        curve(high, x, "", neutral, **style, fill="tonexty", fillcolor="rgba(0,140,150,0.2)"),
    ]


def heat_map(grid: Grid, scale: Scale, cells: int, row: str = "%{y:.2f} mm") -> Json:
    """Return a map of at most so many cells, with its colour bar above it."""
    block, (width, height) = block_for(grid.values.shape, cells), grid.steps
    low, high = scale.stops[0][0], scale.stops[-1][0]
    return {
        "type": "heatmap",
        "z": thinned(grid.values, block, scale.neutral),
        **{"x0": grid.x[0] + width * block[1] / 2, "dx": width * block[1]},
        **{"y0": grid.y[0] + height * block[0] / 2, "dy": height * block[0]},
        **{"zmin": low, "zmax": high, "hoverongaps": False},
        "colorscale": [[(value - low) / (high - low), colour] for value, colour in scale.stops],
        "colorbar": {
            **{"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
            **{"lenmode": "pixels", "len": 200, "thickness": 8, "outlinewidth": 0.5},
            **{"xpad": 8, "ypad": 7, "nticks": 5, "tickangle": 0},
        },
        "hovertemplate": f"%{{x:.2f}} mm, {row}<br>{scale.name}: %{{z:.3~g}}<extra></extra>",
    }


def rectangles(areas: pd.DataFrame, marker: Json, **style: Any) -> Json:
    """Return one trace for a table of areas; as bars they can be hatched and pointed at."""
    left, right, top, bottom = areas[AREA].to_numpy(float).T
    sides = {"base": left, "x": right - left, "y": (top + bottom) / 2, "width": bottom - top}
    return {
        "type": "bar",
        "orientation": "h",
        **{key: lengths.round(5).tolist() for key, lengths in sides.items()},
        "marker": {"line": {"width": 0}, **marker},
        "hoverinfo": "text" if "hovertext" in style else "skip",
        **style,
    }


def shading(x: Span, colour: str, opacity: float) -> Json:
    """Return the shape of an upright band behind a plot."""
    return {
        **{"type": "rect", "x0": x[0], "x1": x[1], "yref": "y domain", "y0": 0, "y1": 1},
        **{"fillcolor": colour, "opacity": opacity, "line": {"width": 0}, "layer": "below"},
    }


def level(value: float, name: str, below: bool) -> Json:
    """Return the shape of a dashed line across a plot, with its name above or below it."""
    return {
        **{"type": "line", "xref": "x domain", "x0": 0, "x1": 1, "y0": value, "y1": value},
        "line": {"color": "#55606a", "width": 1, "dash": "4px,3px"},
        "label": {
            **{"text": name, "textposition": "start", "yanchor": "top" if below else "bottom"},
            **{"padding": 1, "font": {"size": 11, "color": "#55606a"}},
        },
    }


def _cells(span: Span, origin: float, step: float) -> slice:
    # The tolerance keeps rounding from adding a cell that the span only touches.
    first = max(int(np.floor((span[0] - origin) / step + 1e-3)), 0)
    return slice(first, max(int(np.ceil((span[1] - origin) / step - 1e-3)), first + 1))
