"""Turns video into a measurement: reduces it, finds the pulse, checks the model and filters."""

from dataclasses import replace

import numpy as np

from proxfold.inspection.checks.agreement import Agreement, check_course
from proxfold.inspection.checks.edges import late_frames, warm_frames
from proxfold.inspection.checks.face import Face, Profiles, read_face
from proxfold.inspection.continuation import Continuation
from proxfold.inspection.evidence import Evidence
from proxfold.inspection.examining import ShotFilter, examined
from proxfold.inspection.fitting import FittedVideo, fit_setup, pulse_start_s
from proxfold.inspection.progress import tracked
from proxfold.inspection.repairs import (
    dropped_shots,
    faulty_pixels,
    lost_frames,
    repairs_of,
    unmeasured,
)
from proxfold.inspection.rereading import Rereading
from proxfold.inspection.rows import band_edges_mm
from proxfold.inspection.setup import Setup
from proxfold.inspection.video import ReducedVideo, reduced_video
from proxfold.photothermal.physics.heat import peak_frame
from proxfold.recordings.reduction import ReducedShot
from proxfold.recordings.shots import Shots

# A model that misses by more may predict no heat at all, and then gives no filter.
_FILTERED_MISFIT = 0.5


def measure_video(shots: Shots, setup: Setup) -> Evidence:
    """Return all that the recording shows."""
    with reduced_video(shots, setup) as video:
        fitted, face, notes = _fitted(video, setup)
        video, plate, positions = fitted.video, fitted.fit.plate, shots.shape[2]
        start_s = pulse_start_s(fitted, setup)
        agreement = check_course(fitted.course, plate, start_s, positions, fitted.free)
        times_s = video.course.clock_s - agreement.used.pulse_start_s
        peak = peak_frame(plate, positions, times_s)
        thermograms = np.array([_thermogram(shot, times_s, peak) for shot in video.lines()])
        filtering, used = None, np.zeros(len(video.names), bool)
        if agreement.best and agreement.misfit < _FILTERED_MISFIT:
            continuation = Continuation(agreement.closest, positions, times_s, face.open_ends)
            filtering = ShotFilter(plate, agreement.closest, times_s, continuation)
            for number, shot in enumerate(tracked(video, len(used), "Filtering shots")):
                face.marks.remove(shot.rise)
                used[number] = not agreement.strays[number] and filtering.add(shot.rise, shot.kept)
    names, numbers, tally = np.array(video.names), np.array(video.numbers), video.reducer.tally
    unfit = names[~used & ~agreement.strays].tolist() if filtering else []
    strongest, faulty = int(thermograms.sum(axis=1).argmax()), faulty_pixels(tally)
    evidence = Evidence(
        band_edges_mm=band_edges_mm(video.reducer, setup),
        rereading=Rereading(
            shots,
            numbers[used],
            video.sources[used],
            faulty | face.marks.flags,
            setup.widest_gap,
            emissivity=face.emissivity,
        ),
        thermograms=thermograms,
        thermogram_shots=numbers,
        thermogram_time_s=float(times_s[peak]),
        picture=_picture(shots, video, strongest, peak),
        picture_shot=video.numbers[strongest],
        repairs=[
            *repairs_of(tally, setup),
            lost_frames(video.names, video.ticks, setup),
            *face.repairs,
            dropped_shots("too few sound frames", video.dropped + unfit),
            dropped_shots("another course in time", names[agreement.strays].tolist()),
        ],
        doubts=unmeasured(tally, face.marks.flags),
        notes=notes + face.marks.notes + face.notes * (not agreement.objection),
        agreement=agreement,
        objection=_objection(agreement, face, bool(used.any())),
    )
    return examined(evidence, filtering) if filtering and used.any() else evidence


def _fitted(video: ReducedVideo, setup: Setup) -> tuple[FittedVideo, Face, list[str]]:
    """Fit the model, and again if the emissivity has to be corrected first."""
    fitted, notes = fit_setup(video, setup)
    since_s = video.course.clock_s - fitted.fit.pulse_start_s - setup.pulse_s
    plate, before = fitted.fit.plate, since_s < -setup.pulse_s
    windows = [late_frames(since_s), warm_frames(since_s, plate)]
    starts_s = [since_s[each][0] for each in windows]
    rises = [[_rise(shot, each, before) for each in windows] for shot in fitted.video.lines()]
    late, warm = map(Profiles, np.swapaxes(rises, 0, 1), starts_s, strict=True)
    face = read_face(late, warm, setup, plate)
    if np.ptp(face.emissivity):
        fitted, notes = fit_setup(replace(video, emissivity=face.emissivity), setup)
    return fitted.without_ends(face.open_ends), face, notes


def _objection(agreement: Agreement, face: Face, has_shots: bool) -> str | None:
    objection, mark = agreement.objection, agreement.best and face.marks.objection
    if mark and objection:
        # A wide mark spoils the course in time, but is itself judged by the set-up's timing.
        return f"{mark} A wrong set-up can look the same. {objection}"
    if objection and any(face.open_ends) and agreement.misfit < _FILTERED_MISFIT:
        across = face.marks.setup.across
        return f"{objection} Heat also crosses an end of the region; wider `{across}s` may help."
    lost = None if has_shots else "Every shot has lost the frames just after its pulse."
    return objection or mark or lost


def _rise(shot: ReducedShot, frames: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Return the mean of some frames above that of those before the pulse, or above the first."""
    after, level = (shot.rise[shot.kept & flags, 0] for flags in (frames, before))
    if not len(after):
        return np.zeros(after.shape[1])
    return after.mean(axis=0) - level.sum(axis=0) / max(len(level), 1)


def _nearest(kept: np.ndarray, frame: int) -> int:
    sound = np.flatnonzero(kept)
    return int(sound[np.abs(sound - frame).argmin()])


def _thermogram(shot: ReducedShot, times_s: np.ndarray, peak: int) -> np.ndarray:
    return _rise(shot, np.arange(len(times_s)) == _nearest(shot.kept, peak), times_s < 0)


def _picture(shots: Shots, video: ReducedVideo, number: int, peak: int) -> np.ndarray:
    sources, shot = video.sources[number], shots[video.numbers[number]]
    first, hot = (int(sources[_nearest(sources >= 0, frame)]) for frame in (0, peak))
    with np.errstate(all="ignore"):
        return np.subtract(shot.read(hot, hot + 1)[0], shot.read(first, first + 1)[0], dtype=float)
