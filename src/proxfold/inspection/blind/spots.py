"""Calls what the heat map itself shows beyond doubt: spots, stripes that end, and wide patches.

Blur only lowers a contrast, so a peak that exceeds the least one belongs to a defect. A dip could
as well be a gap in the light, and is never called here.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import ndimage, special

from proxfold.inspection.blind.evenness import Evenness
from proxfold.inspection.cells import Cells, blur_gain

# A peak must exceed the least contrast by this many times the light's scatter.
_SCATTERS, _LEAST_SCATTER = 3, 0.005
# A bump is the flank of a stronger defect if that one is this many times higher.
_FLANK = 1.3
# In sigmas of the blur: the least width that is reported, and the error of an edge.
_NARROWEST, _EDGE_ERROR = 0.8, 0.2


@dataclass(frozen=True, eq=False)
class Call:
    """A row of the table of defects, and the share of each cell that it covers."""

    row: dict[str, Any]
    footprint: np.ndarray


def box(cells: Cells, row: dict[str, Any]) -> np.ndarray:
    """Return the share of each cell within a call's edges."""
    down, across = (
        np.diff(np.clip(np.divide(edges, step)[:, None] - np.arange(count), 0, 1), axis=0)[0]
        for edges, step, count in zip(
            ((row["top_mm"], row["bottom_mm"]), (row["left_mm"], row["right_mm"])),
            cells.step_mm,
            cells.shape,
            strict=True,
        )
    )
    return np.outer(down, across)


def find_spots(evenness: Evenness, unexplained: np.ndarray, contrast: float) -> Iterator[Call]:
    """Yield a call for each unexplained bump that is high enough, the highest first."""
    ratios, scatter = evenness.ratios, max(evenness.scatter, _LEAST_SCATTER)
    left = unexplained & (ratios > contrast * np.exp(_SCATTERS * scatter))
    while left.any():
        top = np.unravel_index(np.argmax(ratios * left), ratios.shape)
        half = (1 + ratios[top]) / 2
        labels, _ = ndimage.label(ratios >= half, np.ones((3, 3)))
        core = labels == labels[top]
        left &= ~core
        if ratios[core].max() <= _FLANK * ratios[top]:
            certainty = special.ndtr(np.log(ratios[top] / contrast) / scatter)
            yield _measured(evenness, core, half, float(certainty))


def _measured(evenness: Evenness, core: np.ndarray, half: float, confidence: float) -> Call:
    cells, sigma = evenness.heat.cells, evenness.heat.sigma_mm
    seen = cells.half_height_mm(evenness.ratios, core, half).reshape(2, 2)
    row: dict[str, Any] = {"confidence": confidence, "absorbs": "more"}
    for names, edges, size in zip(
        (("left", "right"), ("top", "bottom")), seen, cells.size_mm[::-1], strict=True
    ):
        excess = np.ptp(edges) - sigma * _unblurred(float(np.ptp(edges) / sigma))
        # At the end of the image the heat is mirrored, and the edge stays.
        inward = np.array([1, -1]) * excess / 2 * ((edges > 1e-9) & (edges < size - 1e-9))
        row |= {f"{name}_mm": edge for name, edge in zip(names, edges + inward, strict=True)}
        if names[0] == "left":
            row |= _intervals(edges + inward, _EDGE_ERROR * sigma + excess / 4, size)
    footprint = box(cells, row) * ndimage.binary_dilation(core)
    row["contrast"] = 1 + 2 * (half - 1) / cells.blurred(footprint, sigma).max()
    return Call(row, footprint)


def _unblurred(seen: float) -> float:
    """Return the width of the box that looks this wide at half its height, both in sigmas."""
    widths, x = np.linspace(_NARROWEST, 6, 40)[:, None], np.linspace(0, 4, 100)
    numbers = (np.arange(100) + 0.5) / 25
    boxes = np.sin(numbers * widths / 2) / numbers
    profiles = boxes * blur_gain(numbers) @ np.cos(np.outer(numbers, x))
    looks = [2 * np.interp(-row[0] / 2, -row, x) for row in profiles]
    return seen if seen > looks[-1] else min(float(np.interp(seen, looks, widths[:, 0])), seen)


def _intervals(edges: np.ndarray, error: float, size_mm: float) -> dict[str, float]:
    width = float(np.ptp(edges))
    bounds = {
        "left": np.clip(edges[0] + np.array([-error, error]), 0, size_mm),
        "right": np.clip(edges[1] + np.array([-error, error]), 0, size_mm),
        "width": np.clip(width + np.array([-2 * error, 2 * error]), 0, size_mm),
    }
    return {"width_mm": width} | {
        f"{name}_{end}_mm": float(value)
        for name, values in bounds.items()
        for end, value in zip(("low", "high"), values, strict=True)
    }
