"""Turns one thermogram per shot into a measurement."""

import itertools

import numpy as np

from proxfold.base.errors import InputError
from proxfold.inspection.checks.face import Profiles, read_face
from proxfold.inspection.checks.stills import check_stills
from proxfold.inspection.continuation import Continuation
from proxfold.inspection.evidence import Evidence, Repair
from proxfold.inspection.examining import ShotFilter, examined
from proxfold.inspection.progress import tracked
from proxfold.inspection.repairs import dropped_shots, faulty_pixels, repairs_of, unmeasured
from proxfold.inspection.rereading import Rereading
from proxfold.inspection.rows import band_edges_mm, mean_of_bands, reducer_for
from proxfold.inspection.setup import Setup
from proxfold.photothermal.measurement import Measurement
from proxfold.recordings.faults import Fault
from proxfold.recordings.readings import plateau
from proxfold.recordings.reduction import Reducer
from proxfold.recordings.shots import Shot, Shots


def measure_thermograms(shots: Shots, setup: Setup) -> Evidence:
    """Average and repair the thermograms, and drop those that show no heating."""
    reducer, plate, time_s = reducer_for(shots, setup), setup.plate, setup.time_s or 0.0
    names, rise, numbers = _reduced(shots, setup, reducer)
    rise = np.concatenate([rise, mean_of_bands(rise, reducer)[:, None]], axis=1)
    stills = check_stills(rise[:, -1], setup, str(shots.listing.files[0]))
    used, tally = ~(stills.unheated | stills.strays), reducer.tally
    names, offsets, numbers = names[numbers], stills.offsets[used], numbers[used]
    rise = rise[used] - offsets[:, None, None]
    thermograms = rise[:, -1].copy()
    Measurement.of_thermograms(thermograms, plate, time_s)  # Refuses a time without heat.
    profiles = Profiles(thermograms, time_s - setup.pulse_s)
    face = read_face(profiles, profiles, setup, plate)
    rise /= face.emissivity
    face.marks.remove(rise)
    times_s, levels = np.array([time_s]), offsets + (setup.ambient or 0.0)
    continuation = Continuation(plate, shots.shape[2], times_s, face.open_ends)
    filtering = ShotFilter(plate, plate, times_s, continuation)
    for shot in rise:
        filtering.add(shot[None], np.ones(1, bool))
    strongest = int(thermograms.sum(axis=1).argmax())
    faulty, sources = faulty_pixels(tally) | face.marks.flags, np.zeros((len(numbers), 1), int)
    subtracted = f"subtracted: about {np.median(offsets):.4g}"
    evidence = Evidence(
        band_edges_mm=band_edges_mm(reducer, setup),
        rereading=Rereading(
            shots, numbers, sources, faulty, setup.widest_gap, levels, face.emissivity
        ),
        thermograms=thermograms,
        thermogram_shots=numbers,
        thermogram_time_s=time_s,
        picture=shots[numbers[strongest]].read(0, 1)[0].astype(float) - levels[strongest],
        picture_shot=int(numbers[strongest]),
        repairs=[
            *repairs_of(tally, setup),
            *face.repairs,
            dropped_shots("no heating in them", names[stills.unheated].tolist()),
            dropped_shots("another level or noise", names[stills.strays].tolist()),
            Repair(
                "shots with an offset on cold metal", int(np.count_nonzero(offsets)), subtracted
            ),
        ],
        doubts=unmeasured(tally, face.marks.flags),
        notes=face.marks.notes + face.notes,
        objection=face.marks.objection,
    )
    return examined(evidence, filtering)


def _reduced(
    shots: Shots, setup: Setup, reducer: Reducer
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return all shots' names, the sound ones' rise (shots, bands, positions) and their numbers."""
    pending = tracked(shots, len(shots), "Reading thermograms")
    names: list[str] = []

    def read(start: int, stop: int) -> np.ndarray:
        chosen = [
            (shot.name, shot.read(0, 1)[0]) for shot in itertools.islice(pending, stop - start)
        ]
        names.extend(name for name, _ in chosen)
        return np.stack([image for _, image in chosen])

    # Taken for the frames of one video, the shots show which pixels are dead.
    series = Shot(str(shots.listing.files[0]), read)
    if shots.shape[1] > 1:
        reduced = reducer.video(series, len(shots), setup.ambient or 0.0)
        rise, kept = reduced.rise, reduced.kept
    else:
        rise, kept = _lines(series, len(shots), setup, reducer)
    clipped = [number for _, number in reducer.tally.frames[Fault.PATCHY]]
    # The hottest shots are those on the defects, which would look sound without them.
    if clipped and reducer.tally.pixels[Fault.SATURATED].any():
        raise InputError(
            f"{names[clipped[0]]}: is saturated over a stretch, as are {len(clipped) - 1} more "
            "shots; film them again with less power or a wider range"
        )
    if not kept.any():
        raise InputError(f"{series.name}: every thermogram is blank or saturated")
    return np.array(names), rise[kept], np.flatnonzero(kept)


def _lines(
    series: Shot, shots: int, setup: Setup, reducer: Reducer
) -> tuple[np.ndarray, np.ndarray]:
    """Return (shots, 1, positions), and the whole ones. In a finished average, NaN is an error."""
    values = series.read(0, shots).astype(float)
    (usable,) = reducer.bands[0].usable
    if not (finite := np.isfinite(values[:, 0]) | ~usable).all():
        shot, position = np.argwhere(~finite)[0]
        raise InputError(
            f"{series.name}: {np.count_nonzero(~finite)} values are NaN or infinite, the first in "
            f"shot {shot} at position {position + setup.origin(setup.across)}; cover them with "
            f"`masks`, or leave them outside `{setup.across}s`"
        )
    values[..., ~usable] = np.nan
    heated = values[np.nanmax(values, axis=2) > np.nanmin(values, axis=2)][:, usable]
    ceiling = plateau(heated) if setup.saturation is None and heated.size else setup.saturation
    clipped = values >= (np.inf if ceiling is None else ceiling)
    clipped[(clipped | ~usable).all(axis=2)] = False  # A flat shot is dropped later.
    reducer.tally.add_pixels(Fault.SATURATED, clipped.any(axis=0))
    rise = np.where(clipped, np.nan, values - (setup.ambient or 0.0))
    return rise, reducer.fill(rise, np.ones(shots, bool), series)
