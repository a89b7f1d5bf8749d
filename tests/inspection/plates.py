"""A small simulated recording, and ways to store it."""

import functools

import numpy as np
import yaml

from proxfold.inspection.demonstration import STEEL, Demonstration
from proxfold.inspection.setup import Setup
from proxfold.photothermal.simulation.specimen import Specimen

PLATE = STEEL.changed({"pixel_mm": 0.13})
SPECIMEN = Specimen(columns=320, pair_starts_mm=[11, 26], gaps_mm=[2, 1.3], frames=60)
SMALL = Demonstration(PLATE, SPECIMEN, rows=4, faults=False, marker_mm=(13.9, 14.3))
STRIPES = SPECIMEN.pairs_mm.reshape(-1, 2)
THERMOGRAMS = {"axes": ["shot", "row", "column"], "frame_rate_hz": None, "time_s": 0.1663}


@functools.cache
def _filmed(demonstration):
    return np.stack(list(demonstration.shots()))


def filmed(demonstration=SMALL):
    """Return counts with shape (shots, frames, rows, columns), for the caller to spoil."""
    return _filmed(demonstration).copy()


def stored(folder, video, **changes):
    """Write a video and its set-up file, and return the arguments of `inspect_plate`."""
    np.save(folder / "video.npy", video)
    (folder / "setup.yaml").write_text(yaml.safe_dump(SMALL.setup() | changes))
    return [folder / "video.npy"], Setup.load(folder / "setup.yaml")
