"""The thermal point spread function, as a gain for each cosine mode of the heat pattern.

Mode j of an orthonormal DCT-II over N pixels has the wave number k = πj / (N dx). At a time t after
the start of a pulse of length p it appears with the gain

    h(k, t) = ∫ G(τ) exp(−αk²τ) dτ,    τ from max(t − p, 0) to t,

where G is the filmed face's response to an instant, even flash on the front face. The α in the
exponent is the diffusivity along the plate, and G depends on that through it.
"""

import numpy as np
from numpy.typing import ArrayLike

from proxfold.photothermal.physics.plate import Plate

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(48)
# Below this Fourier number ατ / L² the sum over mirror images converges at once; above it, the sum
# over depth modes does.
_EARLY = 0.2
_DEPTH_MODES = 64


def mode_gains(plate: Plate, columns: int, times_s: ArrayLike) -> np.ndarray:
    """Return h(k, t) with shape (times, columns). It is zero before the pulse."""
    return wave_gains(plate, np.pi * np.arange(columns) / (columns * plate.pixel_mm), times_s)


def wave_gains(plate: Plate, numbers_per_mm: np.ndarray, times_s: ArrayLike) -> np.ndarray:
    """Return h(k, t) with shape (times, numbers), for waves that run in any direction."""
    ends = np.maximum(np.atleast_1d(np.asarray(times_s, float)), 0)
    # τ = s² removes the front face's singularity at τ = 0.
    low, high = np.sqrt(np.maximum(ends - plate.pulse_s, 0))[:, None], np.sqrt(ends)[:, None]
    roots = np.maximum(low + (high - low) * (_NODES + 1) / 2, 1e-30)
    weights = (high - low) * _WEIGHTS * roots * _flash_response(plate, roots**2)
    rates = plate.lateral_diffusivity_mm2_s * numbers_per_mm**2
    return np.stack(
        [w @ np.exp(-np.outer(s**2, rates)) for w, s in zip(weights, roots, strict=True)]
    )


def blur_gains(plate: Plate, columns: int, times_s: ArrayLike) -> np.ndarray:
    """Return ‖h(k, ·)‖ over the times, scaled to a largest gain of 1: for one time, Φ_reduc."""
    gains = np.linalg.norm(mode_gains(plate, columns, times_s), axis=0)
    return gains / gains[0]


def peak_frame(plate: Plate, columns: int, times_s: ArrayLike) -> int:
    """Return the frame in which one thin laser line looks hottest: the maximum thermogram.

    Each shot's own hottest frame comes later the more lines are on, and would give each shot a
    different blur.
    """
    gains = mode_gains(plate, columns, times_s)
    return int(np.argmax(gains.sum(axis=1) - gains[:, 0] / 2))


def _flash_response(plate: Plate, delays_s: np.ndarray) -> np.ndarray:
    """Return G(τ) in 1/mm."""
    fourier = delays_s / plate.crossing_s
    rear = plate.geometry == "transmission"
    distances = 2 * np.arange(-3, 4) + rear
    images = np.exp(-(distances**2) / (4 * fourier[..., None])).sum(-1) / np.sqrt(np.pi * fourier)
    series = _depth_series(fourier, plate.biot, rear)
    # The images hold for insulated faces. What loss changes is smooth, and the series gives it.
    early = images + (series - _depth_series(fourier, 0.0, rear)) if plate.biot else images
    return np.where(fourier < _EARLY, early, series) / plate.thickness_mm


def _depth_series(fourier: np.ndarray, biot: float, rear: bool) -> np.ndarray:
    """Sum the slab's depth modes, whose roots solve μₙ = nπ + 2 arctan(Bi / μₙ)."""
    order = np.arange(_DEPTH_MODES)
    if biot:
        roots = np.maximum(order * np.pi, min(np.sqrt(2 * biot), 2.0))
        for _ in range(12):
            excess = roots - order * np.pi - 2 * np.arctan(biot / roots)
            roots -= excess / (1 + 2 * biot / (roots**2 + biot**2))
        amplitudes = 2 * roots**2 / (roots**2 + biot**2 + 2 * biot)
    else:
        roots, amplitudes = order * np.pi, np.where(order, 2.0, 1.0)
    return np.exp(-fourier[..., None] * roots**2) @ (amplitudes * (-1.0 if rear else 1.0) ** order)
