"""Draws NMSE curves, with one name and one colour for each method throughout."""

import functools
import itertools
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from proxfold.paper import style

BANDS = (
    "NMSE: mean of the test sets' decibels, as in the paper, in a band that holds 95% of the sets; "
    "dashed, the pooled NMSE with its 95% interval."
)
METHODS = {
    "bista": ("BISTA, paper's settings", style.RED),
    "bista_tuned": ("BISTA, tuned", style.BROWN),
    "fista": ("FISTA, tuned", style.GREEN),
    "nonneg_fista": ("Non-negative FISTA, tuned", style.GREEN),
    "lbista_tied": ("LBISTA, tied", style.BLUE),
    "lbista_untied": ("LBISTA, untied", style.ORANGE),
    "alista": ("Block ALISTA", style.PURPLE),
    "known_support": ("Limit: support known", (0.0, 0.0, 0.0)),
    "covnet": ("Covariance network", (0.0, 0.0, 0.0)),
    "message_passing": ("Message passing", (0.0, 0.5, 0.5)),
    "unfold": ("Default network of unfold", style.RED),
    "lista": ("LISTA", style.BLUE),
    "linear_mmse": ("Linear MMSE", style.GREY),
}
_SPARE_COLOURS = itertools.cycle([style.SKY, style.PINK, "navy", "olive", "teal", "maroon", "0.3"])


def look(method: str) -> dict[str, Any]:
    """Return a method's ``label`` and ``color``."""
    label, colour = METHODS.get(method) or (style.plain(method.replace("_", " ")), _spare(method))
    return {"label": label, "color": colour}


@functools.cache
def _spare(method: str) -> Any:
    """Give each method that a user adds a colour of its own."""
    return next(_SPARE_COLOURS)


def plot_pooled(axes: Axes, curve: pd.DataFrame, **options: Any) -> None:
    """Draw one method's pooled NMSE against its layers or steps, with the 95% interval.

    A method that was scored at one depth gets a marker with a bar.
    """
    line = look(curve["method"].iloc[0]) | options
    x, value, low, high = (curve[key] for key in ("layers", "nmse_db", "ci_low_db", "ci_high_db"))
    if len(curve) == 1:
        line.update(marker="o", linestyle="none")
        axes.vlines(x, low, high, color=line["color"])
    else:
        axes.fill_between(x, low, high, color=line["color"], alpha=0.22, linewidth=0)
    axes.plot(x, value, **line)
    axes.set_ylabel("NMSE (dB)")


def plot_as_paper(axes: Axes, curves: pd.DataFrame, *methods: str) -> None:
    """Draw the curves that ``BANDS`` describes."""
    for method in methods:
        curve, line = curves[curves["method"] == method], look(method)
        axes.plot("layers", "mean_of_sets_db", "s" if len(curve) == 1 else "-", data=curve, **line)
        band: dict[str, Any] = {"color": line["color"], "alpha": 0.13, "linewidth": 0, "label": "_"}
        axes.fill_between("layers", "spread_low_db", "spread_high_db", data=curve, **band)
        plot_pooled(axes, curve, linestyle="--", linewidth=0.8, label="_")
    if curve["layers"].max() > 50:
        axes.set(xscale="log", xlabel="Iteration")
    else:
        axes.set_xlabel("Layer")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if len(methods) > 1:
        axes.legend(loc="lower left")
