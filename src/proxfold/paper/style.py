"""One look for every figure."""

import math
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from proxfold.base.errors import InputError
from proxfold.paper.figure_settings import Style
from proxfold.paper.layout import LEAST_SHARE, fit_text, restacked, wrap

# The colours of seaborn's palette for colour-blind readers.
_COLOURS = "#0173b2 #de8f05 #029e73 #d55e00 #cc78bc #ca9161 #fbafe4 #949494 #ece133 #56b4e9"
PALETTE = [to_rgb(colour) for colour in _COLOURS.split()]
BLUE, ORANGE, GREEN, RED, PURPLE, BROWN, PINK, GREY, YELLOW, SKY = PALETTE

_LOOK: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "image.cmap": "cividis",
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 4.8,
    "lines.solid_capstyle": "round",
    "pdf.fonttype": 42,
}
_DPI = 200
# Figures are designed for a whole page with this font. The margin holds a legend and the footer.
_PAGE_IN, _FONT_PT, _MARGIN_IN = 7.2, 8.0, 0.6


def use_style(style: Style) -> None:
    """Set the look of the figures that are made from now on."""
    sizes = dict.fromkeys(
        ("legend.fontsize", "xtick.labelsize", "ytick.labelsize"), 0.92 * style.font_pt
    )
    look: dict[Any, Any] = _LOOK | sizes | {"font.size": style.font_pt}
    mpl.rcdefaults()
    mpl.rcParams.update(look)
    keys = [line.partition(":")[0].strip() for line in style.lines]
    if unknown := [key for key in keys if key not in mpl.rcParams]:
        raise InputError(f"figures.style: Matplotlib has no setting {unknown[0]!r:.60}")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "figures.style")
        file.write_text("\n".join(style.lines), encoding="utf-8")
        try:
            mpl.rcParams.update(mpl.rc_params_from_file(file, True, use_default_template=False))
        except ValueError as error:
            raise InputError(f"figures.style: {error}") from None
    mpl.rcParams["figure.figsize"] = (style.width_in, style.width_in)


def new_figure(
    layout: str, height_in: float, *, restack: bool = True, **options: Any
) -> tuple[Figure, dict[str, Any]]:
    """Return a figure of the column's width, and its panels by letter.

    Args:
        layout: For a whole page. ``"ab;cd"`` is two rows of two.
        height_in: On a whole page.
        restack: In a narrow column, move panels to further rows. If not, they shrink.
        options: For ``Figure.subplot_mosaic``.
    """
    width_in, mosaic = mpl.rcParams["figure.figsize"][0], [list(row) for row in layout.split(";")]
    if not restack:
        height_in = _MARGIN_IN + (height_in - _MARGIN_IN) * width_in / _PAGE_IN
    elif is_narrow():
        shares = np.array(options.get("height_ratios", [1] * len(mosaic)))
        mosaic, heights = restacked(
            layout, (height_in - _MARGIN_IN) * shares / shares.sum(), _scale()
        )
        options |= {"height_ratios": heights, "width_ratios": None}
        height_in = 1.5 * _MARGIN_IN + sum(heights)
    height_in *= max(mpl.rcParams["font.size"] / _FONT_PT, 1)
    figure = Figure(figsize=(width_in, height_in), dpi=_DPI, layout="constrained")
    return figure, figure.subplot_mosaic(mosaic, **options)  # type: ignore[arg-type]


def new_grid(panels: int, most_in_row: int, row_in: float) -> tuple[Figure, list[Axes]]:
    """Return a figure with any number of equal panels, as many in a row as the column allows."""
    across = min(columns(most_in_row), panels)
    down = math.ceil(panels / across)
    height_in = (_MARGIN_IN + down * row_in) * max(mpl.rcParams["font.size"] / _FONT_PT, 1)
    figure = Figure(
        figsize=(mpl.rcParams["figure.figsize"][0], height_in), dpi=_DPI, layout="constrained"
    )
    return figure, [figure.add_subplot(down, across, index + 1) for index in range(panels)]


def columns(on_a_page: int) -> int:
    """Return how many panels or entries of a legend fit side by side, if so many do on a page."""
    return min(max(int(on_a_page * _scale() + 0.1), 1), on_a_page)


def is_narrow() -> bool:
    """Return whether the column is too narrow for the layout of a page."""
    return _scale() < LEAST_SHARE


def _scale() -> float:
    """Return the column's width as a share of a page's, both measured in letters."""
    width_in, font_pt = mpl.rcParams["figure.figsize"][0], mpl.rcParams["font.size"]
    return float(width_in / _PAGE_IN * _FONT_PT / font_pt)


def plain(text: str) -> str:
    """Keep Matplotlib from reading a user's text as mathematics."""
    return text.replace("$", r"\$")


def save_figure(figure: Figure, files: Iterable[Path], style: Style, note: str = "") -> None:
    """Write the files that a rule's ``figure(NAME)`` names, with the note along the foot."""
    if style.footer:
        footer = plain(f"{note}  Preset: {style.preset}.".strip())
        size = 0.8 * mpl.rcParams["font.size"]
        label = figure.supxlabel(footer, x=0.995, ha="right", fontsize=size, color="0.35")
        wrap(label, 0.98 * figure.bbox.width)
    fit_text(figure)
    for file in files:
        figure.savefig(file, dpi=_DPI, metadata={"CreationDate": None})
