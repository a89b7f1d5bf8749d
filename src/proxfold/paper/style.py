"""One look for every figure."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.figure import Figure

from proxfold.paper.figure_settings import Style

PALETTE = sns.color_palette("colorblind")
BLUE, ORANGE, GREEN, RED, PURPLE, BROWN, PINK, GREY, YELLOW, SKY = PALETTE

# The size of a label in seaborn's context "paper".
_SEABORN_PT = 9.6


def use_style(style: Style) -> None:
    """Set the look of the figures that are made from now on."""
    sns.set_theme(
        context="paper",
        style="ticks",
        palette=PALETTE,
        font_scale=style.font_pt / _SEABORN_PT,
        rc={
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlelocation": "left",
            "image.cmap": "cividis",
            "legend.frameon": False,
            "lines.linewidth": 1.1,
            "pdf.fonttype": 42,
        },
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "figures.style")
        file.write_text("\n".join(style.lines), encoding="utf-8")
        mpl.rcParams.update(mpl.rc_params_from_file(file, use_default_template=False))
    mpl.rcParams["figure.figsize"] = (style.width_in, style.width_in)


def new_figure(layout: str, height_in: float, **options: Any) -> tuple[Figure, dict[str, Any]]:
    """Return a figure of the column's width, and its panels; ``"ab;cd"`` is two rows of two."""
    figure = Figure(figsize=(mpl.rcParams["figure.figsize"][0], height_in), layout="constrained")
    return figure, figure.subplot_mosaic(layout, **options)


def plain(text: str) -> str:
    """Keep Matplotlib from reading a user's text as mathematics."""
    return text.replace("$", r"\$")


def save_figure(figure: Figure, files: Iterable[Path], style: Style, note: str = "") -> None:
    """Write the files that a rule's ``figure(NAME)`` names, with the note along the foot."""
    if style.footer:
        footer = plain(f"{note}  Preset: {style.preset}.".strip())
        size = 0.8 * style.font_pt
        figure.supxlabel(footer, x=0.995, ha="right", fontsize=size, color="0.35", wrap=True)
    for file in files:
        figure.savefig(file, dpi=200, metadata={"CreationDate": None})
