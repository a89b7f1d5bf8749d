"""Fits a figure that was designed for a whole page into a narrower column."""

import re
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text

# A panel stays legible down to this share of the width that it was designed for.
LEAST_SHARE = 0.72


def restacked(
    layout: str, heights: Sequence[float], scale: float
) -> tuple[list[list[str]], list[float]]:
    """Return a mosaic with one or two panels in a row, and the height of each row.

    Args:
        layout: The mosaic for a whole page, such as ``"ab;cd"``.
        heights: Of its rows.
        scale: The column's width as a share of the page's.
    """
    grid = np.array([list(row) for row in layout.split(";")])
    rows: list[list[str]] = []
    new_heights: list[float] = []
    has_room = False
    for name in dict.fromkeys(grid[grid != "."].tolist()):
        half = (grid == name).any(axis=0).mean() * LEAST_SHARE <= scale / 2
        height = float(np.dot((grid == name).any(axis=1), heights))
        if half and has_room:
            rows[-1][1], new_heights[-1], has_room = name, max(new_heights[-1], height), False
        else:
            rows.append([name, name])
            new_heights.append(height)
            has_room = bool(half)
    return rows, new_heights


def fit_text(figure: Figure) -> None:
    """Lay the figure out, break each text that is too long for its place, and fix the layout."""
    for legend in (axes.get_legend() for axes in figure.axes):
        for label in legend.get_texts() if legend else ():
            wrap(label, 0.72 * figure.bbox.width)
    for _ in range(3):
        figure.draw_without_rendering()
        if not any([wrap(text, room) for text, room in _rooms(figure)]):  # noqa: C419 (all must run)
            break
    figure.set_layout_engine("none")


def wrap(text: Text, room: float) -> bool:
    """Break a text into lines of at most so many pixels, and return whether that changed it."""

    def length(string: str) -> float:
        text.set_text(string)
        box = text.get_window_extent()
        return box.height if text.get_rotation() == 90 else box.width

    whole = text.get_text()
    if not whole or length(whole) <= room:
        return False
    lines: list[str] = []
    # A formula between dollar signs is one word.
    for word in re.findall(r"(?:\\\$|\$.*?\$|\S)+", whole):
        if lines and length(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    text.set_text("\n".join(lines))
    return text.get_text() != whole


def _rooms(figure: Figure) -> list[tuple[Text, float]]:
    """Return each title, label and note with the pixels that it may take."""
    boxes, rooms = [axes.bbox for axes in figure.axes], []
    for axes, box in zip(figure.axes, boxes, strict=True):
        beside = [
            other.x0 for other in boxes if other.x0 > box.x1 and other.y0 < box.y1 <= other.y1 + 1
        ]
        edge = min(beside, default=figure.bbox.x1) - 0.01 * figure.bbox.width
        for text in axes.get_children():
            if isinstance(text, Text) and text.get_text():
                at = text.get_window_extent()
                centred = 2 * min(edge - (middle := (at.x0 + at.x1) / 2), middle)
                room = {"left": edge - at.x0, "center": centred, "right": at.x1}
                rooms.append((text, room[text.get_horizontalalignment()]))
        middle = (box.x0 + box.x1) / 2
        rooms.append((axes.xaxis.label, min(1.3 * box.width, 2 * (edge - middle))))
        rooms.append((axes.yaxis.label, 1.25 * box.height))
    return rooms
