"""Sums up for a reader what was not inspected."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import ndimage

from proxfold.inspection.areas import covered, moved, rectangles
from proxfold.inspection.inspection import Inspection
from proxfold.inspection.surface import AREA


def patches(inspection: Inspection) -> list[dict[str, Any]]:
    """Join the rectangles that touch and share a reason, since a round patch takes dozens.

    Returns:
        The edges of each patch, its ``reason`` and its ``share`` of the region, largest first.
        As in the verdict, a flaw counts as inspected.
    """
    findings, pixel_mm = inspection.findings, inspection.setup.pixel_mm
    left_mm, top_mm = findings.span_mm[0], findings.along_mm[0]
    flawed, found = _flags(findings.flaws, inspection), []
    for reason, areas in findings.not_inspected.groupby("reason"):
        flags = _flags(areas, inspection)
        labels, _ = ndimage.label(flags, np.ones((3, 3)))
        shares = np.bincount(labels.ravel(), ~flawed.ravel())[1:] / flags.size
        for (rows, columns), share in zip(ndimage.find_objects(labels), shares, strict=True):
            edges = pixel_mm * np.array([columns.start, columns.stop, rows.start, rows.stop])
            edges += (left_mm, left_mm, top_mm, top_mm)
            found.append(dict(zip(AREA, edges, strict=True), reason=reason, share=share))
    return sorted((patch for patch in found if patch["share"]), key=lambda patch: -patch["share"])


def blind_stretches(inspection: Inspection) -> pd.DataFrame:
    """Return the stretches in which no row was inspected."""
    flags = _flags(inspection.findings.not_inspected, inspection).min(axis=0)[None]
    return moved(rectangles(flags, inspection.setup.pixel_mm), inspection.findings.span_mm[0], 0)


def outside_region(inspection: Inspection) -> list[str]:
    """Name the rows and columns of the image that lie outside the region."""
    setup, names = inspection.setup, []
    for axis, size in zip((setup.along, setup.across), inspection.shots.image_shape, strict=True):
        first, stop = setup.span(axis) or (0, size)
        for low, high in ((0, first - 1), (stop, size - 1)):
            if low <= high:
                names.append(f"{axis} {low}" if low == high else f"{axis}s {low} to {high}")
    return names


def _flags(areas: pd.DataFrame, inspection: Inspection) -> np.ndarray:
    """Flag the region's pixels under some of the findings' rectangles."""
    findings = inspection.findings
    inside = moved(areas, -findings.span_mm[0], -findings.along_mm[0])
    return covered(inside, inspection.evidence.picture.shape, inspection.setup.pixel_mm)
