"""The quantities on which verdicts rest, as both the whole plots and the close-ups show them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.absorption import mean_of_known
from proxfold.inspection.report.packing import thinned
from proxfold.inspection.report.traces import (
    COLOURS,
    Grid,
    Json,
    Scale,
    Span,
    curve,
    interval_band,
    largest,
    level,
)


@dataclass(frozen=True)
class Signal:
    """A quantity over the region.

    Attributes:
        grid: Its values, in one row if it has no second dimension.
        levels: The thresholds at which verdicts change, by name.
        overall: Its curve for all rows together, unless that is their mean.
        interval: The bounds of its 95% interval, each like the grid's values.
        top: The end of its axis, if the values are bounded.
    """

    scale: Scale
    grid: Grid
    levels: dict[str, float]
    overall: np.ndarray | None = None
    interval: tuple[np.ndarray, np.ndarray] | None = None
    top: float | None = None

    @property
    def has_rows(self) -> bool:
        """Whether there is a map to draw."""
        return len(self.grid.values) > 1

    def profile(
        self, x: Span, y: Span | None = None, extremes: bool = False
    ) -> tuple[list[Json], Json]:
        """Return the traces and the layout of its curve.

        Args:
            x: The stretch to show.
            y: The rows to average, unless all of them.
            extremes: Shows the strongest row in place of the interval, since a mean hides a spot.
        """
        rows, columns = self.grid.cells(x, y or self.grid.y)
        edges, neutral = self.grid.cropped(x, self.grid.y).x, self.scale.neutral
        if y is None and self.overall is not None:
            values = self.overall[columns]
        else:
            values = mean_of_known(self.grid.values[rows, columns])
        bounds = [mean_of_known(bound[rows, columns]) for bound in self.interval or ()]
        traces = (
            interval_band(bounds[0], bounds[1], edges, neutral) if bounds and not extremes else []
        )
        # The axis always shows the thresholds, so that noise far below them looks small.
        shown: list[Any] = [*self.levels.values(), values]
        if extremes:
            block = self.grid.values[rows, columns]
            shown.append(strongest := thinned(block, (len(block), 1), neutral)[0])
            line = {"color": COLOURS["strongest"], "width": 0.8}
            traces.append(curve(strongest, edges, "Strongest", neutral, line=line))
        low, high = -largest(-np.hstack(shown), 0), self.top or 1.15 * largest(np.hstack(shown), 0)
        # The name of a threshold below the neutral value needs room under its line.
        margin = (0.1 if neutral else 0.04) * (high - low)
        layout = {
            "yaxis": {"title": {"text": self.scale.name}, "range": [low - margin, high + margin]},
            "shapes": [level(at, name, at < neutral) for name, at in self.levels.items()],
        }
        return [*traces, curve(values, edges, self.scale.name, neutral)], layout


def signals_of(inspection: Inspection) -> dict[str, Signal]:
    """Return those that the inspection has, with the one that defects are called from first."""
    makers = {"absorption": _absorption, "pattern": _pattern, "cooling": _cooling}
    return {name: signal for name, make in makers.items() if (signal := make(inspection))}


def _absorption(inspection: Inspection) -> Signal | None:
    findings, contrast = inspection.findings, inspection.setup.contrast
    if (absorption := findings.absorption) is None:
        return None
    highest = largest(absorption.value, contrast**2)
    stops = [(0, COLOURS["less"]), (1, COLOURS["sound"]), (contrast, COLOURS["doubtful"])]
    return Signal(
        Scale("Absorption", [*stops, (highest, COLOURS["strongest"])], neutral=1),
        Grid(absorption.value, findings.span_mm, findings.along_mm),
        {f"{contrast:g}": contrast, f"1/{contrast:g}": 1 / contrast},
        interval=(absorption.low, absorption.high),
    )


def _pattern(inspection: Inspection) -> Signal | None:
    findings, threshold = inspection.findings, inspection.findings.threshold
    # A method that measures the absorption has that for its pattern.
    if not findings.pattern.size or findings.absorption:
        return None
    name = "Absorbed heat" if threshold is None else "Probability"
    # Without calls nothing is known to be sound, so nothing has that colour.
    verdicts = [COLOURS[key] for key in ("sound", "doubtful", "strongest")]
    colours = ["white", "#0b2f52"] if threshold is None else verdicts
    values = findings.pattern[None] if findings.map is None else findings.map
    return Signal(
        Scale.even(name, 0, 1, colours),
        Grid(values, findings.span_mm, findings.along_mm),
        {} if threshold is None else {"threshold": threshold},
        overall=findings.pattern,
        top=1,
    )


def _cooling(inspection: Inspection) -> Signal | None:
    if (cooling := inspection.evidence.cooling) is None:
        return None
    percent, limit, findings = 100 * cooling.misfit, 100 * cooling.limit, inspection.findings
    highest = largest(percent, 2 * limit)
    # From green straight to purple the scale would pass through grey, which means unknown.
    stops = [(0, COLOURS["sound"]), (limit / 2, "white")]
    return Signal(
        Scale("Misfit (%)", [*stops, (limit, "#e9a8e6"), (highest, "#5c1a69")]),
        Grid(percent, findings.span_mm, findings.along_mm),
        {"limit": limit},
        overall=np.fmax.reduce(percent),
    )
