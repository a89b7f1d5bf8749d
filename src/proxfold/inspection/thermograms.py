"""Turns one thermogram per shot into a measurement."""

import itertools

import numpy as np

from proxfold.base.errors import InputError
from proxfold.inspection.checks.edges import edge_objection
from proxfold.inspection.checks.marks import find_marks
from proxfold.inspection.evidence import Evidence
from proxfold.inspection.progress import tracked
from proxfold.inspection.repairs import faulty_pixels, repairs_of, unmeasured
from proxfold.inspection.rereading import Rereading
from proxfold.inspection.rows import band_edges_mm, mean_of_bands, reducer_for
from proxfold.inspection.setup import Setup
from proxfold.photothermal.measurement import Measurement
from proxfold.recordings.reduction import Reducer
from proxfold.recordings.shots import Shot, Shots


def measure_thermograms(shots: Shots, setup: Setup) -> Evidence:
    """Average and repair images; take lines as they are, but for their masks."""
    reducer, time_s = reducer_for(shots, setup), setup.time_s or 0.0
    images = (shot.read(0, 1)[0] for shot in tracked(shots, len(shots), "Reading thermograms"))
    name, ambient = str(shots.listing.files[0]), setup.ambient or 0.0
    # Taken for the frames of one video, the shots show which pixels are dead.
    series = Shot(name, lambda start, stop: np.stack(list(itertools.islice(images, stop - start))))
    if shots.shape[1] > 1:
        reduced = reducer.video(series, len(shots), ambient)
        rise, numbers = reduced.rise[reduced.kept], np.flatnonzero(reduced.kept)
        if not numbers.size:
            raise InputError(f"{name}: every thermogram is blank or saturated")
    else:
        rise, numbers = _lines(series, len(shots), ambient, reducer), np.arange(len(shots))
    thermograms = mean_of_bands(rise, reducer)
    level = np.quantile(thermograms, 0.01)
    if setup.ambient is None and level > 0.4 * thermograms.max():
        raise InputError(
            f"{name}: the coldest pixels read about {level:.4g}, so these may not be rises in "
            "temperature; set `ambient` to the reading without a pulse, or to 0 if they are"
        )
    profile, since_s = thermograms.mean(axis=0), time_s - setup.pulse_s
    marks = find_marks(profile, setup, since_s)
    marks.remove(rise)
    lines = [mean_of_bands(rise, reducer), *(rise.swapaxes(0, 1) if rise.shape[1] > 1 else [])]
    whole, *bands = (Measurement.of_thermograms(line, setup.plate, time_s) for line in lines)
    strongest, tally = int(numbers[thermograms.sum(axis=1).argmax()]), reducer.tally
    faulty, sources = faulty_pixels(tally) | marks.flags, np.zeros((len(numbers), 1), int)
    return Evidence(
        measurement=whole,
        bands=bands,
        band_edges_mm=band_edges_mm(reducer, setup),
        rereading=Rereading(shots, numbers, sources, faulty, setup.widest_gap, ambient),
        thermograms=thermograms,
        thermogram_shots=numbers,
        picture_shot=strongest,
        doubts=unmeasured(tally, marks.flags),
        thermogram_time_s=time_s,
        picture=shots[strongest].read(0, 1)[0].astype(float) - ambient,
        repairs=[*repairs_of(tally, setup), marks.repair],
        notes=marks.notes,
        objection=edge_objection(profile, setup, since_s) or marks.objection,
    )


def _lines(series: Shot, shots: int, ambient: float, reducer: Reducer) -> np.ndarray:
    """Return (shots, 1, positions). A line is a finished average, in which NaN is an error."""
    rise = series.read(0, shots).astype(float) - ambient
    (usable,) = reducer.bands[0].usable
    if not (finite := np.isfinite(rise[:, 0]) | ~usable).all():
        shot, position = np.argwhere(~finite)[0]
        raise InputError(
            f"{series.name}: {np.count_nonzero(~finite)} values are NaN or infinite, the first in "
            f"shot {shot} at position {position}; cover them with `masks`"
        )
    rise[..., ~usable] = np.nan
    reducer.fill(rise, np.ones(shots, bool), series)
    return rise
