"""Decides whether the heat model explains a video, and if not, what would."""

from dataclasses import dataclass

import numpy as np

from proxfold.inspection.checks.course import Course, Fit, detrended, fit_course
from proxfold.photothermal.physics.plate import Plate

# The residual beyond noise, as a share of the signal, that a sound set-up may leave.
MISFIT_LIMIT = 0.05
# How far the best fit may lie from the set-up.
TOLERANCES = {"thickness_mm": 0.08, "diffusivity_mm2_s": 0.12}
_STRAY_MISFIT, _STRAY_SHARE = 0.15, 0.1
_BATCH = 32


@dataclass(frozen=True)
class Agreement:
    """How well the set-up's model follows the video.

    Attributes:
        used: The set-up's plate and the pulse's start.
        best: With thickness, diffusivity and start all free; None if there is no pulse.
        misfit: The residual of ``used`` beyond noise, as a share of the signal.
        shot_misfits: The same for each shot, against the rms signal where its own is weaker.
        strays: Whether each shot is one of a few that do not follow the others.
        measured: The mean over shots and positions in each frame, less offset and drift.
        modelled: What the model makes of it.
        residual_rms: Over shots, (frames, modes), in units of the noise.
        drifts: Of each shot's mean reading, per second.
        objection: Why no calls may be made, if so.
    """

    used: Fit
    best: Fit | None
    misfit: float
    shot_misfits: np.ndarray
    strays: np.ndarray
    measured: np.ndarray
    modelled: np.ndarray
    residual_rms: np.ndarray
    drifts: np.ndarray
    objection: str | None


@dataclass(frozen=True)
class _Energies:
    """Sums of squares for each shot."""

    total: np.ndarray
    noise: np.ndarray
    residual: np.ndarray

    @property
    def excess(self) -> np.ndarray:
        return np.maximum(self.residual - self.noise, 0)

    def misfit(self, shots: np.ndarray | slice = np.s_[:]) -> float:
        excess = (self.residual - self.noise)[shots].sum()
        return float(np.sqrt(max(excess, 0) / max(self.total[shots].sum(), 1e-300)))


def check_course(
    course: Course, plate: Plate, pulse_start_s: float | None, positions: int
) -> Agreement:
    """Compare the video with the set-up's model, and with the best that any plate can do."""
    used = fit_course(course, plate, pulse_start_s)
    response = used.response(course)
    amplitudes, energies, squares = _score(course, response)
    shot_misfits = np.sqrt(
        energies.excess / np.maximum(energies.total, energies.total.mean() + 1e-300)
    )
    strays = shot_misfits > _STRAY_MISFIT
    if strays.mean() > _STRAY_SHARE:
        strays[:] = False
    elif strays.any():  # They may have drawn the delay towards their own.
        used = fit_course(course.of_shots(~strays), plate, pulse_start_s)
        response = used.response(course)
        amplitudes, energies, squares = _score(course, response)
    misfit, best = energies.misfit(~strays), None
    objection: str | None
    if energies.total.sum() <= 2 * energies.noise.sum():
        objection = (
            "The video shows no pulse: apart from drift, nothing in it rises above the noise."
        )
    else:
        sound = course.of_shots(~strays)
        best = _best_fit(sound, plate)
        objection = _objection(sound, used, best, misfit, amplitudes[:, 0].sum() > 0)
    # Mode 0 is the mean over positions, times the root of their number.
    heated = amplitudes[:, :1] * response[:, 0] / np.sqrt(positions)
    left = (course.modes[..., 0] / np.sqrt(positions) - heated) * course.kept
    scatter = detrended(left[..., None], course.kept)[..., 0]
    drifts = [
        np.polyfit(course.clock_s[kept], row[kept], 1)[0]
        for row, kept in zip(left, course.kept, strict=True)
    ]
    counts = np.maximum(course.kept.sum(axis=0), 1)
    noise = energies.noise.sum() / (course.kept.sum() * course.modes.shape[2])
    return Agreement(
        used,
        best,
        misfit,
        shot_misfits,
        strays,
        measured=heated.mean(axis=0) + scatter.sum(axis=0) / counts,
        modelled=heated.mean(axis=0),
        residual_rms=np.sqrt(squares / counts[:, None] / max(noise, 1e-300)),
        drifts=np.array(drifts),
        objection=objection,
    )


def misfit_of(course: Course, fit: Fit) -> float:
    """Return the residual beyond noise, as a share of the signal."""
    return _score(course, fit.response(course))[1].misfit()


def _score(course: Course, response: np.ndarray) -> tuple[np.ndarray, _Energies, np.ndarray]:
    """Return the amplitudes, each shot's energies, and the squared residual summed over shots."""
    amplitudes, energies, squares = [], [], np.zeros(response.shape)
    for start in range(0, len(course.kept), _BATCH):
        batch = course.of_shots(np.s_[start : start + _BATCH])
        found, residual = batch.explained(response)
        # A wrong model leaves a smooth residual, so its steps from frame to frame are noise.
        pairs = batch.kept[:, 1:] & batch.kept[:, :-1]
        steps = np.square(np.diff(residual, axis=1)).sum(axis=2) * pairs
        noise = (
            steps.sum(axis=1)
            / (2 * np.maximum(pairs.sum(axis=1), 1))
            * (batch.kept.sum(axis=1) - 3)
        )
        amplitudes.append(found)
        total = np.square(batch.signal, dtype=float).sum(axis=(1, 2))
        energies.append([total, noise, np.square(residual).sum(axis=(1, 2))])
        squares += np.square(residual).sum(axis=0)
    return np.concatenate(amplitudes), _Energies(*np.concatenate(energies, axis=1)), squares


def _best_fit(course: Course, plate: Plate) -> Fit:
    return fit_course(course, plate, None, ("diffusivity_mm2_s", "thickness_mm"))


def _objection(course: Course, used: Fit, best: Fit, misfit: float, warms: bool) -> str | None:
    departed = [
        name
        for name, tolerance in TOLERANCES.items()
        if abs(getattr(best.plate, name) - getattr(used.plate, name))
        > max(tolerance * getattr(used.plate, name), 3 * best.errors[name])
    ]
    if warms and misfit <= MISFIT_LIMIT and not departed:
        return None
    opening = "The set-up does not explain the video's course in time"
    if misfit > MISFIT_LIMIT:
        opening += f": it misses by {misfit:.0%} of the signal, and {MISFIT_LIMIT:.0%} is allowed"
    face = "reflection" if used.plate.geometry == "transmission" else "transmission"
    other = _best_fit(course, used.plate.model_copy(update={"geometry": face}))
    here, there = misfit_of(course, best), misfit_of(course, other)
    if there <= MISFIT_LIMIT and there < here / 2:
        return f"{opening}. The other face does: check whether geometry is {face}."
    if here > MISFIT_LIMIT or not warms:
        return (
            f"{opening}. No thickness, diffusivity or start of the pulse does. Check pulse_s, "
            "axes and frame_rate_hz, and that the pulse starts in the same frame of every shot."
        )
    return (
        f"{opening}. It fits thickness_mm {best.plate.thickness_mm:.3g} (set-up: "
        f"{used.plate.thickness_mm:.3g}), diffusivity_mm2_s {best.plate.diffusivity_mm2_s:.3g} "
        f"(set-up: {used.plate.diffusivity_mm2_s:.3g}) and a pulse {best.pulse_start_s:.4f} s "
        "after the first frame in use. Check these, pixel_mm and frame_rate_hz."
    )
