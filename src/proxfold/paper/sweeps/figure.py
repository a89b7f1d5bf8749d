"""A sweep's table as a figure: a line for each method, against the first key but the seed."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from matplotlib.transforms import ScaledTranslation

from proxfold.base.errors import InputError
from proxfold.core.metrics import mean_of
from proxfold.paper import style
from proxfold.paper.images.labels import LOOKS
from proxfold.paper.nmse_plot import look

_VALUES = {"nmse_db": "NMSE (dB)", "psnr_db": "PSNR (dB)", "resolved_share": "Pairs resolved"}
# Rows that differ in one of these columns measure different things, and are never averaged.
_CONDITIONS = (
    *("problem", "target", "rate", "frames", "gap_mm", "case", "snr_db", "diffusivity_factor"),
    *("figure", "panel", "block_size"),
)
_BAR_GAP_PT = 1.5


def sweep_figure(table: pd.DataFrame, keys: Sequence[str], value: str | None) -> tuple[Figure, str]:
    """Return the figure, with a panel for each condition, and a note on what its intervals are."""
    numeric = [name for name in table.select_dtypes("number") if name not in keys]
    value = value or next((name for name in _VALUES if name in numeric), None)
    if value is None or value not in numeric:
        raise InputError(f"the sweep's value must name one of {', '.join(map(str, numeric))}")
    across, *others = [key for key in keys if key != "seed"] or ["seed"]
    seeds = table["seed"].nunique() if "seed" in keys and across != "seed" else 1
    conditions = [name for name in _CONDITIONS if name in table and table[name].nunique() > 1]
    conditions += others
    # A key's null is a value like any other.
    table = table.fillna(dict.fromkeys([across, *conditions], "null"))
    groups = list(table.groupby(conditions or (lambda _: 0), sort=False))
    figure, panels = style.new_grid(len(groups), 3, row_in=2.4 if len(groups) > 1 else 3)
    for panel, (condition, rows) in zip(panels, groups, strict=True):
        places = _places(panel, table[across])
        by_method = rows.groupby("method", sort=False) if "method" in rows else [(value, rows)]
        for index, (method, own) in enumerate(by_method):
            points = own.groupby(own[across].map(places))
            curve = pd.DataFrame([(x, *_interval(at, value, seeds)) for x, at in points])
            _plot(panel, curve, str(method), _BAR_GAP_PT * (index - (len(by_method) - 1) / 2))
        named = zip(conditions, condition if conditions else (), strict=True)
        title = ", ".join(f"{name} = {level}" for name, level in named)
        panel.set(title=style.plain(title), xlabel=across, ylabel=_VALUES.get(value, value))
    lines = {str(line.get_label()): line for panel in panels for line in panel.lines}
    figure.legend(lines.values(), lines, loc="outside upper center", ncols=style.columns(4))
    origin = "Simulated measurements. " if value in ("nmse_db", "resolved_share") else ""
    if seeds > 1:
        return figure, f"{origin}Means over {seeds} seeds, with Student's 95% interval."
    return figure, f"{origin}95% intervals over the test data, where the table gives them."


def _plot(panel: Axes, curve: pd.DataFrame, method: str, offset_pt: float) -> None:
    """Draw a line with its bars, a little aside, so that the other methods' bars show too."""
    x, mean, low, high = curve.to_numpy().T
    label, colour = LOOKS.get(method) or look(method).values()
    (line,) = panel.plot(x, mean, ".-", label=label, color=colour)
    bars = panel.vlines(x, low, high, color=colour, linewidth=0.8)
    aside = ScaledTranslation(offset_pt / 72, 0, panel.figure.dpi_scale_trans)
    for artist in (line, bars):
        artist.set_transform(panel.transData + aside)
    panel.margins(x=0.1)


def _places(panel: Axes, values: pd.Series) -> dict[object, float]:
    """Set the axis, and return where each value lies on it. Text is spaced evenly."""
    levels = values.unique().tolist()
    numeric = values.dtype.kind in "iuf"
    places = {level: level if numeric else index for index, level in enumerate(levels)}
    if numeric and 0 < 30 * min(levels) < max(levels):
        panel.set_xscale("log")
        panel.xaxis.set_minor_locator(NullLocator())
    if len(levels) <= 8 or not numeric:
        labels = [f"{level:g}" if numeric else style.plain(str(level)) for level in levels]
        slanted: dict[str, Any] = (
            {"rotation": 30, "ha": "right"} if sum(map(len, labels)) > 24 else {}
        )
        panel.set_xticks(list(places.values()), labels, **slanted)
    return places


def _interval(rows: pd.DataFrame, value: str, seeds: int) -> tuple[float, float, float]:
    """Return the mean and its interval: over the seeds, or the rows, or else the row's own."""
    samples = (rows.groupby("seed")[value].mean() if seeds > 1 else rows[value]).to_numpy(float)
    if len(samples) > 1:
        mean = mean_of(samples)
        return float(mean.value), float(mean.low), float(mean.high)
    if "ci_low_db" in rows and value in ("nmse_db", "gain_db"):
        return samples[0], rows["ci_low_db"].item(), rows["ci_high_db"].item()
    return samples[0], samples[0], samples[0]
