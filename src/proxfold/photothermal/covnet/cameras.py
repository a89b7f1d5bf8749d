"""Random ways to film a plate, each with gains that are believed and gains that are true."""

from typing import NamedTuple

import numpy as np

from proxfold.photothermal.covnet.moments import wave_numbers
from proxfold.photothermal.covnet.recipe import Conditions
from proxfold.photothermal.covnet.scenes import log_uniform
from proxfold.photothermal.physics.heat import mode_gains, peak_frame
from proxfold.photothermal.physics.plate import Plate

_MOST_FRAMES = 48
_USUAL_PULSE = 0.5


class Camera(NamedTuple):
    """Gains of the network's modes, each with shape (Q,).

    Attributes:
        believed: By the model of the heat.
        true: Of a plate that differs a little from that model.
        stains: Of a flaw on the filmed face, which scales the reading without any blur.
        video: Whether many frames were combined.
    """

    believed: np.ndarray
    true: np.ndarray
    stains: np.ndarray
    video: bool


def draw_camera(rng: np.random.Generator, conditions: Conditions, cells: int) -> Camera:
    """Draw a face, a pulse and frames, for a plate of unit thickness and diffusivity."""
    numbers = wave_numbers(cells)
    modes = len(numbers)
    # The front face is far sharper, and needs less of the training.
    weights = np.array([4.0 if face == "transmission" else 1.0 for face in conditions.geometries])
    plate = Plate(
        pixel_mm=np.pi / (numbers[1] * modes),
        thickness_mm=1,
        diffusivity_mm2_s=1,
        pulse_s=_draw_pulse(rng, *conditions.pulse),
        geometry=rng.choice(conditions.geometries, p=weights / weights.sum()),
        biot=conditions.biot * rng.random() * (rng.random() < 0.3),
    )
    times = _draw_times(rng, plate, modes) if conditions.frames is None else conditions.frames
    times = np.array(times)[:: -(-len(times) // _MOST_FRAMES)]
    errors = conditions.model_error * rng.normal(size=3) * rng.choice([0.3, 1])
    actual = plate.model_copy(
        update={
            "diffusivity_mm2_s": np.exp(errors[0]),
            "thickness_mm": np.exp(errors[1] / 3),
            "biot": plate.biot + abs(errors[2]),
        }
    )
    believed, true = mode_gains(plate, modes, times), mode_gains(actual, modes, times)
    matched = believed
    if len(times) > 8 and rng.random() < 0.3:
        matched = _without_drift(believed, times, rng)
    gains = np.maximum(np.linalg.norm(matched, axis=0), 1e-100)
    matched = matched / gains / gains.max()
    return Camera(
        gains / gains.max(),
        np.sum(matched * true, axis=0),
        true[:, np.searchsorted(numbers, 0.7)] @ matched,
        len(times) > 1,
    )


def _draw_pulse(rng: np.random.Generator, shortest: float, longest: float) -> float:
    usual = float(np.clip(_USUAL_PULSE, shortest, longest))
    if rng.random() < 0.15:
        return log_uniform(rng, usual, longest)
    return log_uniform(rng, max(shortest, usual / rng.choice([15, 1000])), usual)


def _draw_times(rng: np.random.Generator, plate: Plate, modes: int) -> np.ndarray:
    if rng.random() < 0.42:
        candidates = plate.pulse_s + np.linspace(0, 0.4, 21)
        peak = candidates[peak_frame(plate, modes, candidates)]
        delay = rng.uniform(0, 0.03) if rng.random() < 0.7 else rng.uniform(-0.3 * peak, 0.2)
        return np.array([peak + delay])
    end = plate.pulse_s + log_uniform(rng, 0.3, 2)
    return (np.arange(_MOST_FRAMES) + rng.uniform(0.1, 1)) * end / _MOST_FRAMES


def _without_drift(gains: np.ndarray, times: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return the part of each mode's response that no offset or steady drift could mimic."""
    before = int(rng.integers(0, len(times) // 2))
    padded = np.pad(gains, ((before, 0), (0, 0)))
    trends = np.linalg.qr(np.vander(np.arange(len(padded)), 2))[0]
    return (padded - trends @ (trends.T @ padded))[before:]
