"""Turns video into a measurement: reduces it, finds the pulse, checks the model and filters."""

import numpy as np

from proxfold.base.errors import InputError
from proxfold.inspection.checks.agreement import Agreement, check_course
from proxfold.inspection.checks.course import Course, fit_course
from proxfold.inspection.checks.edges import edge_objection
from proxfold.inspection.checks.marks import Marks, find_marks
from proxfold.inspection.evidence import Evidence
from proxfold.inspection.filtering import MatchedFilter
from proxfold.inspection.progress import tracked
from proxfold.inspection.repairs import dropped_shots, faulty_pixels, repairs_of, unmeasured
from proxfold.inspection.rereading import Rereading
from proxfold.inspection.rows import band_edges_mm, mean_of_bands
from proxfold.inspection.setup import Setup
from proxfold.inspection.video import ReducedVideo, reduced_video
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.physics.heat import peak_frame
from proxfold.photothermal.physics.plate import Plate
from proxfold.recordings.reduction import ReducedShot
from proxfold.recordings.shots import Shots

# A fitted diffusivity may lie this far from a material's preset.
_PRESET_FACTOR = 1.4
# A model that misses by more may predict no heat at all, and then gives no filter.
_FILTERED_MISFIT = 0.5


def measure_video(shots: Shots, setup: Setup) -> Evidence:
    """Read each frame once, and return all that the recording shows."""
    with reduced_video(shots, setup) as video:
        plate, notes = _plate_of(video.course, setup)
        given_s = _pulse_start(video.course, plate, setup)
        agreement = check_course(video.course, plate, given_s, shots.shape[2])
        times_s = video.course.clock_s - agreement.used.pulse_start_s
        peak = peak_frame(plate, shots.shape[2], times_s)
        profile, since_s = _late_profile(video, times_s - setup.pulse_s, times_s < 0)
        marks = find_marks(profile, setup, since_s)
        modes, gains, thermograms, unfit = _filtered(video, agreement, times_s, peak, marks)
    objection = agreement.objection
    if agreement.best:
        # A wide mark or a strong leak spoils the course in time. Both are judged by the set-up's
        # timing, though, so neither cause rules out the other.
        cause = (objection and edge_objection(profile, setup, since_s)) or marks.objection
        if cause and objection:
            objection = f"{cause} A wrong set-up can look the same. {objection}"
        elif cause:
            objection = cause
    if not modes.size:
        objection = objection or "Every shot has lost the frames just after its pulse."

    def measurement(modes: np.ndarray) -> Measurement:
        return Measurement(plate, tuple(times_s.tolist()), modes, gains)

    strays = [name for name, stray in zip(video.names, agreement.strays, strict=True) if stray]
    lost = {"too few sound frames": video.dropped + unfit, "another course in time": strays}
    used = ~agreement.strays & [name not in unfit for name in video.names]
    tally, numbers, kept = video.reducer.tally, np.array(video.numbers), video.course.kept
    sources = np.where(kept, np.arange(kept.shape[1]), -1)
    bands = modes.shape[1] if modes.size else 0
    return Evidence(
        measurement=measurement(mean_of_bands(modes, video.reducer)) if bands else None,
        bands=[measurement(modes[:, band]) for band in range(bands) if bands > 1],
        band_edges_mm=band_edges_mm(video.reducer, setup),
        rereading=Rereading(
            shots,
            numbers[used],
            sources[used],
            faulty_pixels(tally) | marks.flags,
            setup.widest_gap,
        ),
        thermograms=thermograms,
        thermogram_shots=numbers,
        picture_shot=int(numbers[thermograms.sum(axis=1).argmax()]),
        doubts=unmeasured(tally, marks.flags),
        thermogram_time_s=float(times_s[peak]),
        picture=_picture(shots, video, thermograms, peak),
        repairs=[
            *repairs_of(tally, setup),
            marks.repair,
            *(dropped_shots(why, names) for why, names in lost.items()),
        ],
        notes=notes + marks.notes,
        agreement=agreement,
        objection=objection,
    )


def _plate_of(course: Course, setup: Setup) -> tuple[Plate, list[str]]:
    """Return the set-up's plate, with the video's own diffusivity in place of a preset."""
    preset = setup.diffusivity_mm2_s
    if setup.has_preset_diffusivity:
        fit = fit_course(course, setup.plate, None, ["diffusivity_mm2_s"])
        found = fit.plate.diffusivity_mm2_s
        if preset / _PRESET_FACTOR <= found <= preset * _PRESET_FACTOR:
            return fit.plate, [
                f"The diffusivity of {found:.3g} mm²/s was fitted to the video's course in time. "
                f"The preset for {setup.material} is {preset:g} mm²/s."
            ]
    return setup.plate, []


def _pulse_start(course: Course, plate: Plate, setup: Setup) -> float | None:
    """Return the set-up's start, unless the video places it more finely within the same frame."""
    if setup.pulse_start_s is None:
        return None
    given_s, last_s = setup.pulse_start_s - setup.skipped_s, course.clock_s[-1]
    if given_s >= last_s:
        raise InputError(
            f"pulse_start_s is {setup.pulse_start_s:g}, but the video ends at "
            f"{last_s + setup.skipped_s:g} s"
        )
    found_s = fit_course(course, plate, None).pulse_start_s
    return found_s if abs(found_s - given_s) * course.frame_rate_hz <= 1 else given_s


def _late_profile(
    video: ReducedVideo, since_s: np.ndarray, before: np.ndarray
) -> tuple[np.ndarray, float]:
    """Return the mean rise in the last third of the time after the pulse, and when it starts."""
    late = since_s >= min(2 / 3 * since_s[-1], since_s[-1])
    profile = video.mean_rise[late].mean(axis=0) - _baseline(video.mean_rise, before)
    return profile, float(since_s[late][0])


def _filtered(
    video: ReducedVideo,
    agreement: Agreement,
    times_s: np.ndarray,
    peak: int,
    marks: Marks,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[str]]:
    """Return the modes (shots, bands, positions), their gains, thermograms, and unfit shots."""
    positions = video.mean_rise.shape[1]
    usable = agreement.best and agreement.misfit < _FILTERED_MISFIT
    matched = MatchedFilter(agreement.used.plate, positions, times_s) if usable else None
    modes, thermograms, unfit = [], [], []
    shots = tracked(video, len(video.names), "Filtering shots")
    for shot, stray in zip(shots, agreement.strays, strict=True):
        thermograms.append(mean_of_bands(_thermogram(shot, times_s, peak), video.reducer))
        if matched and not stray:
            marks.remove(shot.rise)
            filtered = matched(shot.rise, shot.kept)
            if filtered is None:
                unfit.append(shot.name)
            else:
                modes.append(filtered)
    return np.array(modes), matched.gains if matched else np.ones(0), np.array(thermograms), unfit


def _baseline(rise: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Return the mean of the frames before the pulse; without any, 0 stands for the first."""
    return rise[before].sum(axis=0) / max(before.sum(), 1)


def _thermogram(shot: ReducedShot, times_s: np.ndarray, peak: int) -> np.ndarray:
    sound = np.flatnonzero(shot.kept)
    nearest = sound[np.abs(sound - peak).argmin()]
    return shot.rise[nearest] - _baseline(shot.rise, shot.kept & (times_s < 0))


def _picture(shots: Shots, video: ReducedVideo, thermograms: np.ndarray, peak: int) -> np.ndarray:
    number = int(thermograms.sum(axis=1).argmax())
    sound = np.flatnonzero(video.course.kept[number])
    first, hot = int(sound[0]), int(sound[np.abs(sound - peak).argmin()])
    shot = shots[video.numbers[number]]
    with np.errstate(all="ignore"):
        return np.subtract(shot.read(hot, hot + 1)[0], shot.read(first, first + 1)[0], dtype=float)
