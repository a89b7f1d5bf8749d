"""Converts between flags on the region's pixels and rectangles in millimetres."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from proxfold.inspection.surface import AREA
from proxfold.recordings.gaps import runs


def covered(areas: pd.DataFrame, shape: tuple[int, ...], pixel_mm: float) -> np.ndarray:
    """Flag the pixels whose centres lie in one of the rectangles."""
    flags = np.zeros(shape, bool)
    edges = np.ceil(areas[AREA].to_numpy(float) / pixel_mm - 0.5).clip(0).astype(int)
    for left, right, top, bottom in edges:
        flags[top:bottom, left:right] = True
    return flags


def rectangles(flags: np.ndarray, pixel_mm: float) -> pd.DataFrame:
    """Cover exactly the flagged pixels, with rectangles that do not overlap."""
    edges = np.reshape(list(_stacked_runs(flags)), (-1, 4))
    return pd.DataFrame(edges * pixel_mm, columns=AREA)


def moved(areas: pd.DataFrame, across_mm: float, along_mm: float) -> pd.DataFrame:
    """Return the areas with all their edges shifted, from left to right."""
    areas = areas.sort_values(["left_mm", "top_mm"], ignore_index=True)
    for sides, shift in ((("left", "right"), across_mm), (("top", "bottom"), along_mm)):
        names = [name for name in areas.columns if name.startswith(sides)]
        areas[names] = areas[names].astype(float) + shift
    return areas


def _stacked_runs(flags: np.ndarray) -> Iterator[tuple[int, int, int, int]]:
    """Yield left, right, top and bottom of each stack of equal runs."""
    tops: dict[tuple[int, int], int] = {}
    for row, line in enumerate([*flags, np.zeros(0, bool)]):
        spans = {(left, right) for left, right in runs(line).tolist()}
        yield from ((*span, top, row) for span, top in tops.items() if span not in spans)
        tops = {span: tops.get(span, row) for span in spans}
