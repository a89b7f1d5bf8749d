"""Decides whether the heat model explains a video, and if not, what would."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from proxfold.inspection.checks.course import Course, Fit, detrended, fit_course, refit
from proxfold.photothermal.physics.plate import Plate

# The residual beyond noise, as a share of the signal, that a sound set-up may leave.
MISFIT_LIMIT = 0.05
# How far the best fit may lie from the set-up.
TOLERANCES = {"thickness_mm": 0.08, "diffusivity_mm2_s": 0.12}
# A thickness with a larger standard error is not fixed by the video.
_FIXED = 0.015
_STRAY_MISFIT, _STRAY_SHARE = 0.15, 0.1
# A cell is left out of the fit if it misses by this share, and by this many times the usual one.
_LOCAL_MISFIT, _OVER_USUAL = 0.02, 3
# With less of the warm metal left, the fault is not local.
_TRUSTED_SHARE = 0.3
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

    @property
    def closest(self) -> Plate:
        """The plate that follows the video best, and the set-up's if that is refused."""
        return self.best.plate if self.best and not self.objection else self.used.plate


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
    course: Course,
    plate: Plate,
    pulse_start_s: float | None,
    positions: int,
    fitted: Sequence[str] = (),
) -> Agreement:
    """Compare the video with the set-up's model, and with the best that any plate can do.

    Args:
        course: With its cells trusted by ``without_local_faults``.
        plate: The set-up's.
        pulse_start_s: None finds it.
        positions: Across the region.
        fitted: The plate's quantities that come from the video, and cannot be the user's mistake.
    """
    used = fit_course(course, plate, pulse_start_s)
    response = used.response(course)
    amplitudes, energies, squares = _score(course, response)
    shot_misfits = np.sqrt(
        energies.excess / np.maximum(energies.total, energies.total.mean() + 1e-300)
    )
    strays = shot_misfits > _STRAY_MISFIT
    if strays.mean() > _STRAY_SHARE:
        strays[:] = False
    elif strays.any():  # A fit that included the stray shots has a biased start.
        used = refit(course.of_shots(~strays), used)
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
        best = _best_fit(sound, used, near=misfit <= MISFIT_LIMIT)
        objection = _objection(sound, used, best, misfit, amplitudes[:, 0].sum() > 0, fitted)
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


def without_local_faults(course: Course, fit: Fit) -> Course:
    """Distrust the cells that miss far more than most. A wrong set-up misses everywhere."""
    whole, response = replace(course, trusted=None), fit.response(course)
    sums = []
    for start in range(0, len(course.kept), _BATCH):
        batch = whole.of_shots(np.s_[start : start + _BATCH])
        residual = batch.in_cells(batch.explained(response)[1])
        parts = (batch.in_cells(batch.signal), residual, np.diff(residual, axis=1) / np.sqrt(2))
        sums.append([np.square(part).sum(axis=1) for part in parts])
    by_shot = np.concatenate(sums, axis=1)
    # A flaw shows in every shot that warms it, and a shot that went wrong in itself alone.
    misses = by_shot[1].sum(axis=1)
    usual = np.quantile(misses, 1 - _STRAY_SHARE / 2, method="lower")
    signal, left, noise = by_shot[:, misses <= _OVER_USUAL**2 * usual].sum(axis=1)
    warm = signal > max(1e-3 * signal.max(), 3 * np.median(noise))
    if not warm.any():
        return whole
    nearby = np.maximum(signal, ndimage.maximum_filter1d(signal, 5) / 4)
    misfits = np.sqrt(np.maximum(left - 1.2 * np.median(noise), 0) / nearby) * warm
    limit = max(_LOCAL_MISFIT, _OVER_USUAL * float(np.quantile(misfits[warm], 0.25)))
    trusted = ~ndimage.binary_dilation(misfits > limit)
    if trusted.all() or trusted[warm].mean() < _TRUSTED_SHARE:
        return whole
    return replace(course, trusted=trusted)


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
        total = np.square(batch.counted(batch.signal), dtype=float).sum(axis=(1, 2))
        energies.append([total, noise, np.square(residual).sum(axis=(1, 2))])
        squares += np.square(residual).sum(axis=0)
    return np.concatenate(amplitudes), _Energies(*np.concatenate(energies, axis=1)), squares


def _best_fit(course: Course, used: Fit, near: bool = False) -> Fit:
    """Free thickness and diffusivity, unless the light is so even that only L² / α shows."""

    def freed(*names: str) -> Fit:
        return refit(course, used, names) if near else fit_course(course, used.plate, None, names)

    fit = freed("diffusivity_mm2_s", "thickness_mm")
    if fit.errors["thickness_mm"] < _FIXED * fit.plate.thickness_mm:
        return fit
    through = freed("diffusivity_mm2_s")
    return through if misfit_of(course, through) <= _LOCAL_MISFIT else fit


def _objection(
    course: Course, used: Fit, best: Fit, misfit: float, warms: bool, fitted: Sequence[str]
) -> str | None:
    departed = [
        name
        for name, tolerance in TOLERANCES.items()
        if abs(getattr(best.plate, name) - getattr(used.plate, name))
        > max(tolerance * getattr(used.plate, name), 3 * best.errors.get(name, 0))
    ]
    if warms and misfit <= MISFIT_LIMIT and not departed:
        return None
    opening = "The set-up does not explain the video's course in time"
    if misfit > MISFIT_LIMIT:
        opening += f": it misses by {misfit:.0%} of the signal, and {MISFIT_LIMIT:.0%} is allowed"
    face = "reflection" if used.plate.geometry == "transmission" else "transmission"
    other = _best_fit(course, replace(used, plate=used.plate.model_copy(update={"geometry": face})))
    here, there = misfit_of(course, best), misfit_of(course, other)
    if there <= MISFIT_LIMIT and there < here / 2:
        return f"{opening}. The other face does: check whether geometry is {face}."
    if here > MISFIT_LIMIT or not warms:
        return (
            f"{opening}. No thickness, diffusivity or start of the pulse does. Check pulse_s, "
            "axes and frame_rate_hz, and that the pulse starts in the same frame of every shot."
        )
    return f"{opening}. {_correction(used, best, departed, fitted)}"


def _correction(used: Fit, best: Fit, departed: list[str], fitted: Sequence[str]) -> str:
    """Name the one value that would mend the set-up, where there is one."""
    stated, found = used.plate, best.plate
    fits = {
        name: f"{name} {getattr(found, name):.3g} (set-up: {getattr(stated, name):g})"
        for name in departed
        if name not in fitted
    }
    # Along the plate the video shows α / pixel², and through it α / L².
    scale = stated.thickness_mm / found.thickness_mm
    pixel = f"pixel_mm {stated.pixel_mm * scale:.3g} (set-up: {stated.pixel_mm:g})"
    anisotropy = f"anisotropy {stated.anisotropy / scale**2:.3g}"
    crosses_alike = abs(found.crossing_s / stated.crossing_s - 1) < TOLERANCES["thickness_mm"]
    if len(fits) == 2 and crosses_alike:
        return f"It fits {pixel}. If that is right as it is, the plate has {anisotropy}."
    if "thickness_mm" in fits and "diffusivity_mm2_s" in fitted:
        return f"It fits {fits['thickness_mm']}, or {pixel}."
    if list(fits) == ["diffusivity_mm2_s"]:
        twins = (
            "frame_rate_hz" if "thickness_mm" in best.errors else "thickness_mm or frame_rate_hz"
        )
        return f"It fits {fits['diffusivity_mm2_s']}. A wrong {twins} looks the same."
    if fits:
        return f"It fits {' and '.join(fits.values())}."
    return (
        f"It fits a pulse {best.pulse_start_s:.4f} s after the first frame in use. "
        "Check pulse_start_s and frame_rate_hz."
    )
