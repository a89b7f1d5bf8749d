"""Fits the plate and the pulse's start to a video, undisturbed by flaws and lost frames."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from proxfold.base.errors import InputError
from proxfold.inspection.checks.agreement import MISFIT_LIMIT, misfit_of, without_local_faults
from proxfold.inspection.checks.course import Course, Fit, fit_course, refit
from proxfold.inspection.checks.jumps import find_jumps
from proxfold.inspection.setup import Setup
from proxfold.inspection.video import ReducedVideo
from proxfold.photothermal.physics.plate import Plate

# A fitted diffusivity may lie this far from a material's preset.
_PRESET_FACTOR = 1.4
# No metal conducts less, and laminates, which do, conduct better along their fibres.
_LAMINATE_MM2_S, _LEAST_ANISOTROPY = 1.5, 1.15
# Heat that crosses an end spoils the course for this many thicknesses, of this share at most.
_LEAK_REACH, _LEAK_SHARE = 2.5, 0.35
_ROUNDS, _FEW_SHOTS = 5, 4


@dataclass(frozen=True, eq=False)
class FittedVideo:
    """A video and its fit.

    Attributes:
        video: With gaps where frames were lost.
        course: Without the cells that have a local fault.
        free: The plate's quantities that were fitted.
    """

    video: ReducedVideo
    course: Course
    fit: Fit
    free: Sequence[str]

    def without_ends(self, ends: tuple[bool, bool]) -> Self:
        """Return the fit without the cells near the flagged ends, which heat crosses."""
        course, count = self.course, self.course.modes.shape[2]
        share = min(_LEAK_REACH * self.fit.plate.spread_mm / course.width_mm, _LEAK_SHARE)
        near = np.arange(count) < share * count
        trusted = ~(near & ends[0] | near[::-1] & ends[1])
        trusted &= True if course.trusted is None else course.trusted
        if not (any(ends) and trusted.any()):
            return self
        course = replace(course, trusted=trusted)
        return replace(self, course=course, fit=refit(course, self.fit, self.free))


def fit_video(video: ReducedVideo, plate: Plate, free: Sequence[str] = ()) -> FittedVideo:
    """Fit the start and the named quantities again and again, until no new fault shows."""
    course = video.course
    fit = fit_course(course, plate, None, free)
    for _ in range(_ROUNDS):
        if mended := _with_lost_frames(video, fit, free):
            video, fit = mended
            course = video.course
            continue
        narrowed = without_local_faults(course, fit)
        if np.array_equal(narrowed.trusted, course.trusted):  # type: ignore[arg-type]
            break
        course, fit = narrowed, refit(narrowed, fit, free)
        if misfit_of(course, fit) > MISFIT_LIMIT / 2:
            fit = fit_course(course, plate, None, free)
    return FittedVideo(video, course, fit, free)


def fit_setup(video: ReducedVideo, setup: Setup) -> tuple[FittedVideo, list[str]]:
    """Fit what the set-up leaves open, and return notes on it."""
    stated = setup.diffusivity_mm2_s
    if setup.has_preset_diffusivity:
        fitted = fit_video(video, setup.plate, ["diffusivity_mm2_s"])
        found = fitted.fit.plate.diffusivity_mm2_s
        if stated / _PRESET_FACTOR <= found <= stated * _PRESET_FACTOR:
            return fitted, [
                f"The diffusivity of {found:.3g} mm²/s was fitted to the video's course in time. "
                f"The preset for {setup.material} is {stated:g} mm²/s."
            ]
    elif stated < _LAMINATE_MM2_S and "anisotropy" not in setup.model_fields_set:
        fitted = fit_video(video, setup.plate, ["anisotropy"])
        found, error = fitted.fit.plate.anisotropy, fitted.fit.errors["anisotropy"]
        fits = misfit_of(fitted.course, fitted.fit) <= MISFIT_LIMIT
        if fits and found > max(_LEAST_ANISOTROPY, 1 + 5 * error):
            return fitted, [
                f"Heat spreads {found:.3g} times as fast along the plate as through it, as in a "
                "laminate. Too large a pixel_mm looks the same; set `anisotropy` to check it."
            ]
    return fit_video(video, setup.plate), []


def pulse_start_s(fitted: FittedVideo, setup: Setup) -> float:
    """Return the set-up's start, unless the video places it more finely within the same frame."""
    found_s, course = fitted.fit.pulse_start_s, fitted.course
    if setup.pulse_start_s is None:
        return found_s
    given_s, last_s = setup.pulse_start_s - setup.skipped_s, course.clock_s[-1]
    if given_s >= last_s:
        raise InputError(
            f"pulse_start_s is {setup.pulse_start_s:g}, but the video ends at "
            f"{last_s + setup.skipped_s:g} s"
        )
    return found_s if abs(found_s - given_s) * course.frame_rate_hz <= 1 else given_s


def _with_lost_frames(
    video: ReducedVideo, fit: Fit, free: Sequence[str]
) -> tuple[ReducedVideo, Fit] | None:
    """Return the video with its jumps mended, and a new fit, unless a wrong set-up mimics them."""
    jumps, shots = find_jumps(video.course, fit), len(video.names)
    frames = [frame for frame, _ in jumps.values()]
    # A camera loses frames at random, but a wrong set-up errs in the same frames of every shot.
    alike = shots >= _FEW_SHOTS and np.bincount([0, *frames]).max() > max(shots / 4, 2)
    if not jumps or alike:
        return None
    mended = video.with_jumps(jumps)
    if not (mended.sources >= 0).sum(axis=1).min() > _FEW_SHOTS:
        return None
    better, which = refit(mended.course, fit, free), np.array(list(jumps))
    before = misfit_of(video.course.of_shots(which), fit)
    after = misfit_of(mended.course.of_shots(which), better)
    return (mended, better) if after <= min(0.8 * before, MISFIT_LIMIT) else None
