"""The figures' style, and the intervals of a sweep."""

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from proxfold.base.errors import InputError
from proxfold.paper.figure_settings import FiguresConfig, Style
from proxfold.paper.nmse_plot import plot_pooled
from proxfold.paper.style import new_figure, save_figure, use_style
from proxfold.paper.sweeps.figure import sweep_figure


@pytest.fixture(autouse=True)
def _own_style():
    with mpl.rc_context():
        use_style(Style.of(FiguresConfig(), "quick"))
        yield


@pytest.mark.parametrize("footer", [True, False])
def test_the_configuration_sets_the_width_the_font_the_style_and_the_footer(tmp_path, footer):
    (file := tmp_path / "own.mplstyle").write_text("axes.facecolor: red  # Why not?\n")
    style = Style.of(FiguresConfig(width_in=4, font_pt=11, style=file, footer=footer), "quick")
    use_style(style)
    figure, panels = new_figure("a", 2)
    save_figure(figure, [], style, "A note.")
    assert figure.get_figwidth() == 4
    assert panels["a"].xaxis.label.get_fontsize() == pytest.approx(11)
    assert panels["a"].get_facecolor() == (1, 0, 0, 1)
    assert figure.get_supxlabel() == ("A note.  Preset: quick." if footer else "")


@pytest.mark.parametrize("line", ["axes.facecolor: reddish", "axes.facecolour: red"])
def test_a_faulty_style_file_is_named(line):
    with pytest.raises(InputError, match=r"figures\.style: .*axes\.facecolo"):
        use_style(Style(width_in=4, font_pt=8, lines=(line,)))


def test_a_method_that_is_scored_at_one_depth_gets_a_marker():
    row = {"method": "new", "layers": 1, "nmse_db": -3, "ci_low_db": -4, "ci_high_db": -2}
    panel = new_figure("a", 2)[1]["a"]
    plot_pooled(panel, pd.DataFrame([row]))
    assert [line.get_marker() for line in panel.lines] == ["o"]
    assert panel.collections[0].get_segments()[0][:, 1].tolist() == [-4, -2]


def test_a_sweeps_interval_is_students_over_the_seeds_and_targets_are_kept_apart():
    rows = [
        {"snr": snr, "seed": seed, "method": "fista", "target": target, "nmse_db": level - seed**2}
        for snr in (5, 10)
        for seed in (1, 2, 3)
        for target, level in (("signal", 0), ("pattern", -50))
    ]
    figure, note = sweep_figure(pd.DataFrame(rows), ["seed", "snr"], None)
    signal, _ = figure.axes
    band, values = signal.collections[0].get_segments()[0][:, 1], np.array([-1, -4, -9])
    assert signal.lines[0].get_xdata().tolist() == [5, 10]
    assert (band.min(), band.max()) == pytest.approx(
        stats.t.interval(0.95, 2, values.mean(), stats.sem(values))
    )
    assert "3 seeds" in note
