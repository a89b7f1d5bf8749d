"""Fits the heat model to a video's course in time, without knowing the pattern.

Whatever the pattern, cosine mode k of a shot must follow a · h(k, t − delay). Its amplitude a is
free, and so are an offset and a drift, which are projected out. That leaves a residual which
depends on the plate and the delay alone, and which no choice of pattern can hide.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import fft, optimize

from proxfold.photothermal.physics.heat import mode_gains
from proxfold.photothermal.physics.plate import Plate

# Modes up to k = 6 / L hold all of the rear face's signal, and nearly all of the front face's.
_FINEST_KL, _MOST_MODES = 6, 128
_FITTED_SHOTS, _SEARCHED_SHOTS, _SEARCHED_STARTS = 24, 4, 100
_SUBFRAME_STARTS = 21
_WIDEST_FACTOR = 100.0
# From a start that misses by less than this share of the signal, the fit finds its way.
_NEAR = 0.15


def detrended(values: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Remove the best straight line in time, and zero the dropped frames.

    Args:
        values: (..., frames, modes).
        kept: (..., frames). A single frame is a finished rise, and stays as it is.
    """
    if kept.shape[-1] == 1:
        return values
    ramp = np.arange(kept.shape[-1]) * kept
    ramp = (ramp - ramp.sum(-1, keepdims=True) / kept.sum(-1, keepdims=True)) * kept
    lines = np.stack([kept, ramp], axis=-1)
    lines = (lines / np.linalg.norm(lines, axis=-2, keepdims=True)).astype(
        np.result_type(values, np.float32)
    )
    return values * kept[..., None] - lines @ (lines.swapaxes(-1, -2) @ values)


def low_modes(lines: np.ndarray, plate: Plate) -> np.ndarray:
    """Return the modes that a ``Course`` needs, of lines with shape (..., positions)."""
    width_mm = lines.shape[-1] * plate.pixel_mm
    count = int(np.clip(_FINEST_KL * width_mm / (np.pi * plate.spread_mm), 4, _MOST_MODES))
    return fft.dct(lines, norm="ortho")[..., :count].copy()


@dataclass(frozen=True, eq=False)
class Course:
    """The low modes of some shots in every frame.

    Attributes:
        modes: (shots, frames, modes).
        kept: Whether each frame is sound, (shots, frames).
        width_mm: Of the region, which fixes each mode's wave number.
        trusted: The cells across the region, one for each mode, whose residual counts; None for
            all. A flaw or an open end would pull the fit.
    """

    modes: np.ndarray
    kept: np.ndarray
    frame_rate_hz: float
    width_mm: float
    trusted: np.ndarray | None = None

    @property
    def clock_s(self) -> np.ndarray:
        """The time of each frame, from the first."""
        return np.arange(self.kept.shape[1]) / self.frame_rate_hz

    @cached_property
    def signal(self) -> np.ndarray:
        """The modes without their offsets and drifts."""
        return detrended(self.modes, self.kept).astype(np.float32)

    def of_shots(self, shots: np.ndarray | slice) -> Self:
        """Return some of the shots."""
        return replace(self, modes=self.modes[shots], kept=self.kept[shots])

    def strongest(self, count: int) -> Self:
        """Return the shots with the most signal."""
        signal = self.counted(self.signal)
        energies = np.einsum("stk,stk->s", signal, signal)
        return self.of_shots(np.argsort(-energies, kind="stable")[:count])

    def in_cells(self, modes: np.ndarray) -> np.ndarray:
        """Return values across the region, tapered so that what is sharp does not ring."""
        return fft.idct(modes * self._taper, norm="ortho")

    def counted(self, modes: np.ndarray) -> np.ndarray:
        """Return the modes of the trusted cells alone."""
        if self.trusted is None:
            return modes
        return fft.dct(self.in_cells(modes) * self.trusted, norm="ortho")

    @property
    def freedom(self) -> float:
        """The independent values that the counted residual has."""
        modes = len(self._taper)
        share = 1 if self.trusted is None else self.trusted.mean() * np.mean(self._taper**2)
        return float((self.kept.sum() - 3 * len(self.kept)) * modes * share)

    @property
    def _taper(self) -> np.ndarray:
        return np.cos(np.linspace(0, np.pi / 2, self.modes.shape[2], False, dtype=np.float32))

    def response(self, plate: Plate, times_s: np.ndarray) -> np.ndarray:
        """Return h(k, t) for these modes, (times, modes)."""
        count = self.modes.shape[2]
        coarse = plate.model_copy(update={"pixel_mm": self.width_mm / count})
        return mode_gains(coarse, count, times_s)

    def explained(self, response: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each mode's amplitude, (shots, modes), and the residual, shaped like the modes."""
        shapes = detrended(response, self.kept[:1] if self.kept.all() else self.kept)
        energies = np.einsum("stk,stk->sk", shapes, shapes)
        amplitudes = np.einsum("stk,stk->sk", shapes, self.signal) / np.maximum(energies, 1e-200)
        return amplitudes, self.counted(self.signal - amplitudes[:, None] * shapes)


@dataclass(frozen=True)
class Fit:
    """A plate and a delay that were fitted to a course.

    Attributes:
        pulse_start_s: From the first frame.
        errors: The standard error of each quantity that was free, from the residual's scatter.
    """

    plate: Plate
    pulse_start_s: float
    errors: dict[str, float]

    def response(self, course: Course) -> np.ndarray:
        """Return h(k, t) in the course's frames."""
        return course.response(self.plate, course.clock_s - self.pulse_start_s)

    def cost(self, course: Course) -> float:
        """Return the sum of the squared residuals."""
        return float(np.square(course.explained(self.response(course))[1]).sum())


def fit_course(
    course: Course, plate: Plate, pulse_start_s: float | None, free: Sequence[str] = ()
) -> Fit:
    """Fit the plate's quantities that are named in ``free``, and one delay unless it is given."""
    if pulse_start_s is not None and not free:
        return Fit(plate, pulse_start_s, {})
    course = course.strongest(_FITTED_SHOTS)
    few, with_start = course.strongest(_SEARCHED_SHOTS), pulse_start_s is None
    rough = _search(few, plate, pulse_start_s, "diffusivity_mm2_s" in free)
    fit = refit(course, Fit(*rough, {}), free, with_start)
    if not with_start or plate.geometry == "transmission":
        return fit
    # The heated face jumps within a frame, so the misfit has a valley between any two kinks.
    shifts = np.linspace(-1.25, 1.25, _SUBFRAME_STARTS) / course.frame_rate_hz
    nearby = [replace(fit, pulse_start_s=fit.pulse_start_s + float(shift)) for shift in shifts]
    costs = np.array([each.cost(few) for each in nearby])
    valleys = [n for n in np.argsort(costs)[:6] if costs[n] <= costs[max(n - 1, 0) : n + 2].min()]
    others = [refit(course, nearby[n], free) for n in valleys[:2] if shifts[n]]
    return min([fit, *others], key=lambda each: each.cost(course))


def refit(course: Course, rough: Fit, free: Sequence[str] = (), with_start: bool = True) -> Fit:
    """Improve a fit that is near the best one already."""
    course, plate, start_s = course.strongest(_FITTED_SHOTS), rough.plate, rough.pulse_start_s
    names, step_s = [*free, *["pulse_start_s"] * with_start], 1 / course.frame_rate_hz

    def fit_at(steps: np.ndarray) -> Fit:
        """Take factors on the plate's quantities as logarithms, and the delay in frames."""
        changes = {
            name: float(getattr(plate, name) * np.exp(x))
            for name, x in zip(free, steps, strict=False)
        }
        delay = steps[-1] * step_s if with_start else 0.0
        return Fit(plate.model_copy(update=changes), float(start_s + delay), {})

    scale = np.linalg.norm(course.signal) or 1.0
    bounds = np.array([np.log(_WIDEST_FACTOR)] * len(free) + [np.inf] * with_start)
    result = optimize.least_squares(
        lambda steps: course.explained(fit_at(steps).response(course))[1].ravel() / scale,
        np.zeros(len(names)),
        bounds=(-bounds, bounds),
        ftol=1e-6,
        max_nfev=30,
    )
    fit = fit_at(result.x)
    freedom = max(course.freedom - len(names), 1)
    curvature = result.jac.T @ result.jac + 1e-14 * np.eye(len(names))
    variances = np.diag(np.linalg.inv(curvature)) * 2 * result.cost / freedom
    units = [*(getattr(fit.plate, name) for name in free), step_s]
    errors = {
        name: float(np.sqrt(v) * unit)
        for name, v, unit in zip(names, variances, units, strict=False)
    }
    return Fit(fit.plate, fit.pulse_start_s, errors)


def _search(
    course: Course, plate: Plate, pulse_start_s: float | None, any_speed: bool
) -> tuple[Plate, float]:
    """Try starts on whole frames, and faster and slower plates, to land near the best fit."""
    frames, rate = len(course.clock_s), course.frame_rate_hz
    # The camera may have started during the pulse, or before any heat had spread far.
    early = min(int((plate.pulse_s + 0.05 * plate.crossing_s) * rate) + 1, frames)
    stride = -(-(frames + early) // _SEARCHED_STARTS)
    starts = range(-early, frames - 3, stride) if pulse_start_s is None else [0]
    origin = 0.5 / rate if pulse_start_s is None else pulse_start_s
    trials, total = [], np.square(course.counted(course.signal)).sum()
    for factor in (1, 1 / 3, 3, 1 / 9, 9, 1 / 27, 27) if any_speed else (1,):
        trial = plate.model_copy(update={"diffusivity_mm2_s": factor * plate.diffusivity_mm2_s})
        table = course.response(trial, np.arange(-frames, frames + early) / rate - origin)
        for start in starts:
            amplitudes, residual = course.explained(table[frames - start :][:frames])
            # A fall in temperature is no pulse.
            cost = np.square(residual).sum() if amplitudes[:, 0].sum() > 0 else total
            trials.append((cost, trial, origin + start / rate))
        if min(cost for cost, *_ in trials) < _NEAR**2 * total:
            break
    return min(trials, key=lambda trial: trial[0])[1:]
