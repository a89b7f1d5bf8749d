"""Decides how much of the metal beside a call is in doubt, from the intervals of its edges."""

import numpy as np
import pandas as pd
from scipy import ndimage

from proxfold.inspection.areas import covered
from proxfold.inspection.setup import Setup

# In thicknesses: this near a call, a doubt about another defect is one about its edge.
_EDGE_DOUBT = 0.1
# In thicknesses: an edge that may lie further out than this leaves the metal there in doubt.
_LOOSE_EDGE = 0.12
# In thicknesses: a narrower gap between two calls may be the middle of one defect.
_NARROW_GAP = 0.25


def doubts_at_edges(doubts: np.ndarray, defects: pd.DataFrame, setup: Setup) -> np.ndarray:
    """Return a method's doubts without slivers at sharp edges, and with loose edges and gaps."""
    sharp, loose, gaps = (
        flags(defects, doubts.shape, setup) for flags in (_beside_edges, _loose_edges, _narrow_gaps)
    )
    return doubts & ~sharp | loose | gaps


def _beside_edges(defects: pd.DataFrame, shape: tuple[int, ...], setup: Setup) -> np.ndarray:
    """Flag the calls, with as much of their edges' intervals as lies close by."""
    reach_mm = _EDGE_DOUBT * setup.spread_mm
    widened = defects.assign(
        left_mm=np.fmax(defects["left_low_mm"], defects["left_mm"] - reach_mm),
        right_mm=np.fmin(defects["right_high_mm"], defects["right_mm"] + reach_mm),
    )
    return covered(widened, shape, setup.pixel_mm)


def _loose_edges(defects: pd.DataFrame, shape: tuple[int, ...], setup: Setup) -> np.ndarray:
    """Flag the calls, out to the far end of each edge's interval that is not close by."""
    edges, reach_mm = {}, _LOOSE_EDGE * setup.spread_mm + setup.pixel_mm / 2
    for edge, end in (("left_mm", "left_low_mm"), ("right_mm", "right_high_mm")):
        loose = (defects[end] - defects[edge]).abs() > reach_mm
        edges[edge] = defects[end].where(loose, defects[edge])
    return covered(defects.assign(**edges), shape, setup.pixel_mm)


def _narrow_gaps(defects: pd.DataFrame, shape: tuple[int, ...], setup: Setup) -> np.ndarray:
    """Flag the calls, and the narrow gaps between those of one kind."""
    bridge = np.ones((1, round(_NARROW_GAP * setup.spread_mm / setup.pixel_mm) + 1), bool)
    flags = np.zeros(shape, bool)
    for _, alike in defects.groupby("absorbs"):
        flags |= ndimage.binary_closing(covered(alike, shape, setup.pixel_mm), bridge)
    return flags
