"""The bands of rows into which video and thermograms alike are reduced."""

import numpy as np

from proxfold.base.errors import InputError
from proxfold.inspection.setup import Setup
from proxfold.photothermal.measurement import MAX_COLUMNS, MAX_SHOTS, MIN_COLUMNS
from proxfold.recordings.reduction import Reducer
from proxfold.recordings.shots import Shots

MIN_FRAMES, MAX_FRAMES = 8, 5000
# The low modes of every frame stay in memory.
MAX_TOTAL_FRAMES = 500_000
MAX_BANDS = 8


def reducer_for(shots: Shots, setup: Setup) -> Reducer:
    """Return a reducer for this input, which must be within the limits of size."""
    frames, along, across = shots.shape
    first = shots.listing.files[0]
    if not MIN_COLUMNS <= across <= MAX_COLUMNS:
        raise InputError(
            f"{first}: has {across} {setup.across}s across the stripes, and the limits are "
            f"{MIN_COLUMNS} to {MAX_COLUMNS}; check axes and stripes"
        )
    if len(shots) > MAX_SHOTS:
        raise InputError(f"{first}: {len(shots)} shots; the limit is {MAX_SHOTS}")
    if setup.is_video and not MIN_FRAMES <= frames <= MAX_FRAMES:
        raise InputError(
            f"{first}: has {frames} frames a shot, and the limits are {MIN_FRAMES} to "
            f"{MAX_FRAMES}; check axes and frames"
        )
    if len(shots) * frames > MAX_TOTAL_FRAMES:
        raise InputError(
            f"{first}: {len(shots) * frames:,} frames in all, and the limit is "
            f"{MAX_TOTAL_FRAMES:,}; set `frames` to fewer"
        )
    return Reducer(setup, (along, across), MAX_BANDS, setup.widest_gap)


def mean_of_bands(values: np.ndarray, reducer: Reducer) -> np.ndarray:
    """Average (..., bands, positions) over all rows."""
    rows = np.array([band.summed.sum() for band in reducer.bands], values.dtype)
    return (rows / rows.sum()) @ values


def band_edges_mm(reducer: Reducer, setup: Setup) -> np.ndarray:
    """Return the bands' borders along the stripes, from the edge of the stored image."""
    edges = [*(band.rows.start for band in reducer.bands), reducer.bands[-1].rows.stop]
    return (np.array(edges) + setup.origin(setup.along)) * setup.pixel_mm
