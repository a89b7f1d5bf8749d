"""Finds frames that the camera lost without a trace, from the jump in the course in time."""

import numpy as np

from proxfold.inspection.checks.course import Course, Fit, detrended

_SIGNIFICANCE = 6
# A jump must explain this share of all that a shot's residual has beyond noise.
_EXPLAINED = 0.6


def find_jumps(course: Course, fit: Fit) -> dict[int, tuple[int, int]]:
    """Return, for each shot with a jump, the first frame after it and the frames that are missing.

    Every frame after a jump is later than it seems. A wrong delay or diffusivity can hide much of
    that, so each shot's residual is first cleared of what they could explain.
    """
    times_s, step_s = course.clock_s - fit.pulse_start_s, 1 / course.frame_rate_hz
    response = course.response(fit.plate, times_s)
    faster = fit.plate.model_copy(update={"diffusivity_mm2_s": 1.01 * fit.plate.diffusivity_mm2_s})
    variants = ((fit.plate, step_s), (fit.plate, 0.01 * step_s), (faster, 0))
    changes = np.stack([course.response(p, times_s + late) - response for p, late in variants])
    jumps = {}
    for number in range(len(course.kept)):
        shot = course.of_shots(np.s_[number : number + 1])
        (amplitudes,), (residual,) = shot.explained(response)
        if jump := _jump(residual, response, amplitudes * changes, shot.kept[0]):
            jumps[number] = jump
    return jumps


def _jump(
    residual: np.ndarray, response: np.ndarray, changes: np.ndarray, kept: np.ndarray
) -> tuple[int, int] | None:
    """Fit the first of the changes to the frames from each one on, beside the others."""
    shapes = detrended(response, kept)
    shapes /= np.maximum(np.linalg.norm(shapes, axis=0), 1e-150)
    others = detrended(changes[1:], kept)
    others -= shapes * (others * shapes).sum(axis=1, keepdims=True)
    others = np.linalg.qr(others.reshape(2, -1).T)[0].T.reshape(others.shape)
    residual = residual - np.tensordot(np.tensordot(others, residual), others, 1)
    later = changes[0] * kept[:, None]

    def tails(values: np.ndarray) -> np.ndarray:
        return np.cumsum(values[::-1], axis=0)[::-1]

    ramp = (np.arange(len(kept)) - np.flatnonzero(kept).mean()) * kept
    free = [shapes, *(line[:, None] / np.linalg.norm(line) for line in (kept, ramp))]
    energies = tails(later**2).sum(axis=1)
    floor = 1e-6 * energies + 1e-300
    energies -= sum((tails(later * each) ** 2).sum(axis=1) for each in free)
    energies -= sum(tails(later * each).sum(axis=1) ** 2 for each in others)
    matches = tails(later * residual).sum(axis=1)
    missing = matches / np.maximum(energies, floor)
    gains = matches * missing * (missing > 0.5) * kept
    noise = np.median(np.diff(residual[kept], axis=0) ** 2) / (2 * 0.455)
    excess = np.sum(residual**2) - noise * residual.shape[1] * (kept.sum() - 3)
    frame = int(gains.argmax())
    if gains[frame] > max(_SIGNIFICANCE**2 * noise, _EXPLAINED * excess):
        return frame, round(missing[frame])
    return None
