"""Figures 6, 8, 9 and 10: the specimen's thermograms, and what each method makes of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from proxfold.paper import style
from proxfold.paper.nmse import read_all
from proxfold.paper.nmse_plot import look
from proxfold.paper.photothermal.specimens import Specimens

# The configuration's keys, as the paper writes them.
_SYMBOLS = {
    "batch": "$N_B$",
    "defect_pnz": "PNZ",
    "defect_width_mm": "defect width (mm)",
    "layers": "$K$",
    "refinements": "$f_m$",
    "steps": "Maxiter",
}


def read_patterns(folders: Sequence[Path]) -> pd.DataFrame:
    """Return the rows of ``specimen.csv``, each with its first specimen's ``pattern``."""
    patterns = [pattern for folder in folders for pattern in np.load(folder / "patterns.npy")]
    return (
        read_all(folders, "specimen").fillna({"panel": "", "change": ""}).assign(pattern=patterns)
    )


def scores_note(specimens: Specimens) -> str:
    """Return what a figure's foot says of its data and its scores."""
    count = len(specimens.thermograms)
    note = f"{specimens.origin.capitalize()} specimen; grey bars are its stripes."
    return (
        f"{note} Scores are means over {count} specimens, of which one is drawn."
        if count > 1
        else note
    )


def thermograms_figure(specimens: Specimens) -> Figure:
    """Return Figure 6."""
    shots = specimens.thermograms[0]
    figure, axes = style.new_figure("a", 3.2)
    extent = (0, shots.shape[1] * specimens.settings.plate.pixel_mm, len(shots) + 0.5, 0.5)
    image = axes["a"].imshow(
        shots / shots.max(), extent=extent, aspect="auto", interpolation="none"
    )
    axes["a"].set(xlabel="Position (mm)", ylabel="Shot")
    axes["a"].set_title(
        f"Maximum thermograms, {specimens.settings.time_s:g} s after the pulse starts"
    )
    figure.colorbar(image, label="Rise in temperature (normalised)", pad=0.02)
    return figure


def methods_figure(specimens: Specimens, rows: pd.DataFrame) -> Figure:
    """Return Figure 8 in (a), and the tuned solvers and the untied network below it."""
    figure, axes = style.new_figure("a;b;c", 6.2, sharex=True, sharey=True)
    top = 1.9 if style.is_narrow() else 1.45  # Room for the legend.
    titles = ("As in the paper", "Solvers tuned on validation specimens", "Untied learning")
    for (letter, panel), title in zip(axes.items(), titles, strict=True):
        for _, row in rows[rows["panel"] == letter].iterrows():
            line = look(row["method"])
            _plot(
                panel, specimens, row, color=line["color"], label=f"{line['label']}: {_scores(row)}"
            )
        _stripes(panel, specimens)
        panel.set(title=f"({letter}) {title}", ylabel="Amplitude (normalised)", ylim=(None, top))
        panel.legend(loc="upper left", borderaxespad=0)
    axes["c"].set_xlabel("Position (mm)")
    return figure


def study_figure(specimens: Specimens, rows: pd.DataFrame) -> Figure:
    """Return Figure 9 or 10. The first row is the network of Table I, which gets a panel on top."""
    letters = list(rows["panel"][1:])
    layout = ";".join(
        ["00", *("".join(letters[i : i + 2]).ljust(2, ".") for i in range(0, len(letters), 2))]
    )
    figure, axes = style.new_figure(layout, 0.5 + 1.5 * len(layout.split(";")), sharey=True)
    for panel, (_, row) in zip(axes.values(), rows.iterrows(), strict=True):
        line = look(row["method"])
        _plot(panel, specimens, row, color=line["color"])
        _stripes(panel, specimens)
        change = style.plain(row["change"])
        for key, symbol in _SYMBOLS.items():
            change = change.replace(f"{key} =", f"{symbol} =")
        title = f"({row['panel']}) {change}" if row["panel"] else f"{line['label']}, as in Table I"
        panel.set(title=title, xlabel="Position (mm)", ylim=(None, 1.3))
        panel.text(0.01, 1, _scores(row), transform=panel.transAxes, va="top", size="small")
    figure.supylabel("Amplitude (normalised)", size="medium")
    return figure


def _plot(axes: Axes, specimens: Specimens, row: pd.Series, **line: Any) -> None:
    pixel_mm, pattern = specimens.settings.plate.pixel_mm, row["pattern"]
    axes.plot((np.arange(len(pattern)) + 0.5) * pixel_mm, pattern, **line)
    axes.set_xlim(0, len(pattern) * pixel_mm)


def _stripes(axes: Axes, specimens: Specimens) -> None:
    for left, right in specimens.settings.specimen.pairs_mm.reshape(-1, 2):
        axes.fill_between([left, right], 1, color="0.82", linewidth=0, zorder=0)


def _scores(row: pd.Series) -> str:
    return (
        rf"$\delta_w$ = {row['wasserstein']:.3f}, {row['resolved_pairs']:.1f} pairs resolved, "
        f"{row['false_calls']:.1f} false calls"
    )
