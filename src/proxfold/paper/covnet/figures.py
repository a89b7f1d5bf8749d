"""The figures of the studies on simulated plates."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from proxfold.paper import style
from proxfold.paper.nmse_plot import look

_FRAMES = {"peak": "Peak frame", "all": "All frames"}
_LOOKS: dict[str, dict[str, object]] = {
    "covnet": {"label": "Covariance network", "color": "black"},
    "known_light": {"label": "Known light", "color": style.PURPLE},
    "bista": look("bista_tuned"),
}
_SHARES = {"resolved_share": "Pairs resolved", "false_split_share": "Solid stripes split"}
_CAUSES = {
    "noise": ("snr_db", "Signal over noise (dB)"),
    "diffusivity": ("diffusivity_factor", "Given over true diffusivity"),
}


def resolution_figure(table: pd.DataFrame) -> Figure:
    """Draw resolved pairs and false splits against the gap, and the false calls."""
    groups = table.groupby("frames", sort=False)
    rows = ["abc", "def"][: len(groups)]
    figure, panels = style.new_figure(";".join(rows), 0.6 + 2 * len(rows))
    for letters, (frames, results) in zip(rows, groups, strict=True):
        *shares, calls = (panels[letter] for letter in letters)
        for index, (method, curve) in enumerate(results.groupby("method", sort=False)):
            line = _LOOKS.get(str(method)) or look(str(method))
            for axes, column in zip(shares, _SHARES, strict=True):
                axes.plot(curve["gap_mm"], curve[column], marker="osD^v*"[index % 6], ms=3, **line)
            bars = calls.bar(index, curve["false_calls_per_plate"].mean(), color=line["color"])
            calls.bar_label(bars, fmt="%.2f", padding=2, rotation=90 if style.is_narrow() else 0)
        for axes, name, goal in zip(shares, _SHARES.values(), (0.9, 0.05), strict=True):
            axes.axhline(goal, color="0.7", linestyle=":")
            axes.set(xlabel="Gap (mm)", ylabel=name, ylim=(-0.04, 1.04))
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        calls.margins(y=0.35 if style.is_narrow() else 0.15)
        calls.set(ylabel="False calls a plate, all gaps", xticks=[], ylim=(0, None))
        for letter in letters:
            panels[letter].set_title(f"({letter}) {_FRAMES[str(frames)]}")
    figure.legend(
        *panels["a"].get_legend_handles_labels(), loc="outside upper center", ncols=style.columns(3)
    )
    return figure


def decay_figure(table: pd.DataFrame) -> Figure:
    """Draw the covariance network's results against the noise and against a wrong diffusivity."""
    figure, panels = style.new_figure("abc;def", 4.6)
    for letters, (case, (column, label)) in zip(("abc", "def"), _CAUSES.items(), strict=True):
        *shares, calls = (panels[letter] for letter in letters)
        for frames, results in table[table["case"] == case].groupby("frames", sort=False):
            line = {"linestyle": "-" if frames == "all" else "--", "marker": "o", "markersize": 2}
            for colour, (gap, curve) in zip(style.PALETTE, results.groupby("gap_mm"), strict=False):
                name = f"{gap:g} mm" if frames == table["frames"].iloc[-1] else "_"
                for axes, share in zip(shares, _SHARES, strict=True):
                    axes.plot(curve[column], curve[share], color=colour, label=name, **line)
            name = _FRAMES[str(frames)]
            calls.plot(curve[column], curve["false_calls_per_plate"], "k", label=name, **line)
        for axes, name in zip(shares, _SHARES.values(), strict=True):
            axes.set(ylabel=name, ylim=(-0.04, 1.04))
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        most = max(table["false_calls_per_plate"].max(), 0.1)
        calls.set(ylabel="False calls a plate", ylim=(-0.04 * most, 1.04 * most))
        for letter in letters:
            panels[letter].set(title=f"({letter})", xlabel=label)
            panels[letter].xaxis.set_minor_locator(NullLocator())
    panels["b"].legend(title="Gap", loc="upper right")
    panels["c"].legend()
    return figure
