"""Figure 5, and its companion with the tuned baselines."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import fft

from proxfold.base.streams import stream
from proxfold.paper import style
from proxfold.paper.nmse_plot import look, plot_as_paper, plot_pooled
from proxfold.paper.photothermal.sets import Sets
from proxfold.photothermal.problem import Sampler

# These networks stand in the table ``authors``, and would crowd the figure.
_RELATIVES = "lbfista|(fast_)?elastic_net"


def convolution_figure(
    sets: Sets, examples: Mapping[str, np.ndarray], curves: pd.DataFrame
) -> Figure:
    """Return Figure 5, from the test sets, each method's first estimate and the NMSE curves."""
    problem = sets.settings.problem
    sampler, columns = Sampler(problem), problem.columns
    positions = (np.arange(columns) + 0.5) * problem.plate.pixel_mm
    figure, axes = style.new_figure("aabbcc;dddddd;eeefff", 6.6)

    line = fft.dct(np.arange(columns) == columns // 2, norm="ortho")[: len(sampler.gains)]
    kernel = fft.idct(line * sampler.gains, n=columns, norm="ortho")
    axes["a"].plot(positions - positions[columns // 2], kernel / kernel.max(), color="black")
    reach = 4 * problem.plate.thickness_mm
    axes["a"].set(title=r"(a) $\Phi_\mathrm{reduc}$", xlim=(-reach, reach))
    axes["a"].set(xlabel="Distance (mm)", ylabel="Amplitude (normalised)")

    training, test = sampler.draw(stream(sets.settings.seed, "training", 0)), next(iter(sets))
    for letter, name, (pattern, light, modes) in (("b", "training", training), ("c", "test", test)):
        thermogram = fft.idct(modes[0], n=columns, norm="ortho")
        axes[letter].plot(
            positions, sampler.signal(pattern, light)[0], color=style.GREY, label="$x$"
        )
        axes[letter].plot(
            positions,
            thermogram,
            color="black",
            label="$y$ in the band" if problem.band_limited else "$y$",
        )
        axes[letter].set(title=f"({letter}) One {name} shot", xlabel="Position (mm)")
        axes[letter].set(ylabel="Amplitude", ylim=(-0.2, 1.3))
        axes[letter].legend(
            ncols=style.columns(2), loc="upper right", borderaxespad=0, handlelength=1
        )

    axes["d"].fill_between(positions, test.pattern, step="mid", color="0.85", label="True stripes")
    for method in ("bista", "lbista_tied", "lbista_untied"):
        axes["d"].plot(positions, problem.pattern_of(examples[method]), **look(method))
    axes["d"].set(title="(d) The test set of (c), averaged over its shots", xlim=(0, positions[-1]))
    axes["d"].set(xlabel="Position (mm)", ylabel="Pattern")
    axes["d"].margins(y=0.4 if style.is_narrow() else 0.2)
    axes["d"].set_ylim(bottom=-0.15)
    axes["d"].legend(ncols=style.columns(4), loc="upper right", borderaxespad=0)

    signal = curves[curves["target"] == "signal"]
    plot_as_paper(axes["e"], signal, "bista")
    plot_as_paper(axes["f"], signal, "lbista_tied", "lbista_untied")
    count = signal["test_sets"].min()
    axes["e"].set_title(f"(e) BISTA, {count} test sets")
    axes["f"].set_title(f"(f) LBISTA, {count} test sets")
    axes["f"].sharey(axes["e"])
    axes["e"].autoscale(axis="y")
    return figure


def baselines_figure(curves: pd.DataFrame) -> Figure:
    """Return the pooled NMSE of LBISTA and every baseline, for both problems."""
    figure, axes = style.new_figure("abc", 3.1)
    panels = (("structured", "signal"), ("structured", "pattern"), ("uniform", "signal"))
    for (letter, panel), (problem, target) in zip(axes.items(), panels, strict=True):
        shown = curves[~curves["method"].str.match(_RELATIVES) & (curves["problem"] == problem)]
        for _, curve in shown[shown["target"] == target].groupby("method", sort=False):
            plot_pooled(panel, curve)
        panel.set(title=f"({letter}) {problem.capitalize()} light, {target}", xscale="log")
        panel.set(xlabel="Layer or iteration", ylim=(None, 0))
    lines = {line.get_label(): line for panel in axes.values() for line in panel.lines}
    figure.legend(lines.values(), lines, loc="outside upper center", ncols=style.columns(5))
    return figure
