"""One look for every figure."""

from pathlib import Path
from typing import Any

import seaborn as sns
from matplotlib.figure import Figure

WIDTH_IN = 7.2
PALETTE = sns.color_palette("colorblind")
BLUE, ORANGE, GREEN, RED, PURPLE, BROWN, PINK, GREY, YELLOW, SKY = PALETTE


def new_figure(layout: str, height_in: float, **options: Any) -> tuple[Figure, dict[str, Any]]:
    """Return a page-wide figure and its panels by letter; ``"ab;cd"`` is two rows of two."""
    sns.set_theme(
        context="paper",
        style="ticks",
        palette=PALETTE,
        font_scale=0.85,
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
    figure = Figure(figsize=(WIDTH_IN, height_in), layout="constrained")
    return figure, figure.subplot_mosaic(layout, **options)


def plain(text: str) -> str:
    """Keep Matplotlib from reading a user's text as mathematics."""
    return text.replace("$", r"\$")


def save_figure(figure: Figure, folder: Path, preset: str, note: str = "") -> None:
    """Write ``figure.pdf`` and ``figure.png``, with the note and the preset along the foot."""
    footer = f"{note}  Preset: {preset}.".strip()
    figure.supxlabel(plain(footer), x=0.995, ha="right", fontsize=6.5, color="0.35", wrap=True)
    figure.savefig(folder / "figure.pdf", dpi=200, metadata={"CreationDate": None})
    figure.savefig(folder / "figure.png", dpi=200)
