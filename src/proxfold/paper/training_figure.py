"""The training and validation loss of several networks."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from proxfold.paper import style

_LOSSES = {"loss": ("Training", style.BLUE), "validation_loss": ("Validation", style.ORANGE)}


def in_sequence(history: pd.DataFrame) -> pd.DataFrame:
    """Number the trainings that a history holds as ``part``, and count steps on through them."""
    before = history["step"].shift(fill_value=0)
    restarts = history["step"] <= before
    return history.assign(
        part=restarts.cumsum(), step=history["step"] + (before * restarts).cumsum()
    )


def training_figure(titles: Sequence[str], histories: Sequence[pd.DataFrame]) -> Figure:
    """Return a panel for each network. Every other stage of its training is shaded."""
    figure, panels = style.new_grid(len(titles), 4 if len(titles) > 6 else 3, row_in=1.5)
    for panel, title, history in zip(panels, titles, map(in_sequence, histories), strict=True):
        losses = history[list(_LOSSES)].dropna(axis="columns", how="all")
        for column in losses:
            label, colour = _LOSSES[str(column)]
            marker = "." if len(history) < 40 else ""
            for _, part in history.groupby("part"):
                panel.plot(part["step"], part[column], marker=marker, color=colour, label=label)
        ends = history["step"][history["stage"] != history["stage"].shift(-1)].tolist()
        for start, end in zip(ends[::2], ends[1::2], strict=False):
            panel.axvspan(start, end, color="0.92", linewidth=0, zorder=0)
        if 0 < 10 * losses.min(axis=None) < losses.max(axis=None):
            panel.set_yscale("log")
            few_decades = losses.max(axis=None) < 100 * losses.min(axis=None)
            panel.yaxis.set_major_locator(LogLocator(subs=(1, 3) if few_decades else (1,)))
            panel.yaxis.set_major_formatter("{x:g}")
            panel.yaxis.set_minor_formatter(NullFormatter())
        panel.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        panel.set(title=style.plain(title), xlabel="Step", ylabel="Loss", xlim=(0, None))
    lines = {line.get_label(): line for panel in panels for line in panel.lines}
    figure.legend(lines.values(), map(str, lines), loc="outside upper center", ncols=2)
    return figure
