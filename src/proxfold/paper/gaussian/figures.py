"""Figures 2, 3 and 4."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure

from proxfold.paper import style
from proxfold.paper.gaussian.sets import Sets
from proxfold.paper.nmse_plot import look, plot_as_paper, plot_pooled

_SIZE = r"$N_\mathrm{meas}$"


def data_figure(sets: Sets) -> Figure:
    """Return Figure 2. Entry n counts through the first block, then the second, and so on."""
    figure, axes = style.new_figure("abc;def", 4.6)
    matrix, signals = _by_block(sets.matrix), _by_block(sets.training.signals).T
    size = sets.settings.problem.block_size
    block = sets.training.signals[4].any(axis=0).argmax()
    _image(axes["a"], matrix, "(a) $A$", "Entry $n$", "Data point $d$")
    _image(axes["b"], signals, "(b) $X$", "Training set", "Entry $n$")
    _image(
        axes["c"], sets.training.data.T, "(c) $Y = AX$ + noise", "Training set", "Data point $d$"
    )
    part = slice(block * size, (block + 1) * size)
    _image(
        axes["d"],
        matrix[:, part],
        f"(d) Block {block + 1} of $A$",
        "Entry in block",
        "Data point $d$",
    )
    _image(
        axes["e"], signals[part], f"(e) Block {block + 1} of $X$", "Training set", "Entry in block"
    )
    axes["f"].plot(np.arange(len(signals)) + 1, signals[:, 4], color="black", linewidth=0.6)
    axes["f"].set(title="(f) Training set 5", xlabel="Entry $n$", ylabel="Value")
    return figure


def case_figure(
    sets: Sets, examples: Mapping[str, np.ndarray], curves: pd.DataFrame, times: pd.DataFrame
) -> Figure:
    """Return Figure 3, with all methods and the known-support limit in a further panel."""
    figure, axes = style.new_figure("abc;def;ghi;jjj", 8.8, height_ratios=[1, 0.7, 1.1, 1.4])
    truth = sets.draws.signals[0]
    shown = [("Test signal", "black", truth)] + [
        (look(method)["label"], look(method)["color"], examples[method])
        for method in ("bista", "lbista_tied")
    ]
    reach = float(np.abs(truth).max())
    for above, below, (name, colour, signal) in zip("abc", "def", shown, strict=True):
        _image(axes[above], signal, f"({above}) {name}", "Block", "Entry in block", reach)
        axes[below].plot(np.arange(signal.size) + 1, _by_block(signal), color=colour, linewidth=0.6)
        axes[below].set(
            title=f"({below}) ({above}) as a vector", xlabel="Entry $n$", ylabel="Value"
        )
        axes[below].set_ylim(-1.1 * reach, 1.1 * reach)

    plot_as_paper(axes["g"], curves, "bista")
    plot_as_paper(axes["h"], curves, "lbista_tied")
    axes["g"].set_title(f"(g) BISTA, {curves['test_sets'].min()} test sets")
    axes["h"].set_title("(h) LBISTA, tied")
    axes["h"].sharey(axes["g"])
    axes["g"].autoscale(axis="y")
    axes["g"].locator_params(axis="y", steps=[1, 2, 5, 10])
    for method, rows in times.groupby("method"):
        axes["i"].plot(rows["block_size"], 1000 * rows["seconds"], "o-", **look(method))
    axes["i"].set(
        title="(i) One reconstruction", xlabel=_SIZE, ylabel="CPU time (ms)", yscale="log"
    )
    axes["i"].legend(["BISTA", "LBISTA"], loc="center right")
    axes["i"].set_xticks(times["block_size"].unique())

    for method, curve in curves.groupby("method", sort=False):
        if method == "known_support":
            axes["j"].axhline(curve["nmse_db"].item(), linestyle=":", **look(method))
        else:
            plot_pooled(axes["j"], curve)
    axes["j"].set(title="(j) All methods, pooled NMSE", xlabel="Layer or iteration", xscale="log")
    axes["j"].set_ylim(top=0.5)
    axes["j"].legend(loc="upper center", bbox_to_anchor=(0.5, -0.28), ncols=style.columns(4))
    return figure


def gain_figure(gains: pd.DataFrame) -> Figure:
    """Return Figure 4 from ``untied_gain.csv``."""
    figure, axes = style.new_figure("a", 3.0)
    panel, sizes = axes["a"], gains["block_size"]
    band: dict[str, Any] = {"color": style.BLUE, "linewidth": 0, "data": gains}
    panel.fill_between(
        sizes, "spread_low_db", "spread_high_db", alpha=0.13, label="95% of test sets", **band
    )
    panel.fill_between(
        sizes, "ci_low_db", "ci_high_db", alpha=0.4, label="95% interval of the mean", **band
    )
    panel.vlines(sizes, gains["ci_low_db"], gains["ci_high_db"], color=style.BLUE)
    panel.plot(sizes, gains["gain_db"], "o-", label=f"Mean of {gains['test_sets'].min()} test sets")
    panel.axhline(0, color=style.RED, linestyle=":", label="No gain")
    panel.set(xlabel=_SIZE, xticks=sizes, ylabel="NMSE untied − NMSE tied (dB)")
    figure.legend(loc="outside upper center", ncols=style.columns(4))
    return figure


def _by_block(values: np.ndarray) -> np.ndarray:
    """Flatten (..., block size, blocks) so that each block is one stretch."""
    return values.swapaxes(-1, -2).reshape(*values.shape[:-2], -1)


def _image(
    axes: Axes, values: np.ndarray, title: str, across: str, down: str, reach: float | None = None
) -> None:
    extent = (0.5, values.shape[1] + 0.5, len(values) + 0.5, 0.5)
    colours: dict[str, Any] = {"cmap": "RdBu_r", "norm": CenteredNorm(halfrange=reach)}
    image = axes.imshow(values, extent=extent, aspect="auto", interpolation="none", **colours)
    axes.set(title=title, xlabel=across, ylabel=down)
    axes.figure.colorbar(image, cax=axes.inset_axes((1.03, 0, 0.05, 1)))
