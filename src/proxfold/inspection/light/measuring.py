"""Reads every row of the shots again, for a map in two dimensions."""

from dataclasses import replace

import numpy as np
from scipy import fft

from proxfold.core.cosine import cosine_basis
from proxfold.inspection.checks.course import detrended
from proxfold.inspection.evidence import Evidence
from proxfold.photothermal.known_light.area_modes import (
    AreaMeasurement,
    Sides,
    area_band,
    area_gains,
)
from proxfold.photothermal.physics.heat import mode_gains
from proxfold.photothermal.physics.plate import Plate

# So many of the finest modes along each axis show the noise.
_NOISE_MODES = 8
# The rows differ if their deblurred heat does by this share, and by this many times its noise.
_VARIATION, _SIGNIFICANT = 0.02, 5.5
# Heat crosses an edge if its slope there is this share of the heat over the length of its spread.
_SLOPE = 0.01


def measure_area(evidence: Evidence, is_video: bool) -> AreaMeasurement:
    """Return the lowest modes of each shot, through the matched filter over time."""
    assert evidence.measurement
    plate, times_s = evidence.measurement.plate, np.array(evidence.measurement.times_s)
    rows, columns = shape = evidence.picture.shape
    band = area_band(plate, shape, times_s)
    responses = area_gains(plate, shape, band, times_s).reshape(len(times_s), -1)
    down, across = (_lowest_and_finest(*sizes) for sizes in zip(band, shape, strict=True))

    def filtered(kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the weights that ignore a video's offset and drift, and the gains with them."""
        shapes = detrended(responses, kept) if is_video else responses
        norms = np.maximum(np.linalg.norm(shapes, axis=0), 1e-100)
        return (shapes / norms).reshape(-1, *band), norms.reshape(band)

    complete = filtered(np.ones(len(times_s), bool))
    modes, noises, profiles = [], [], []
    for rise, kept in evidence.rereading:
        weights, norms = complete if kept.all() else filtered(kept)
        both = down @ (rise.reshape(-1, columns) @ across.T).reshape(len(rise), rows, -1)
        scale = np.minimum(complete[1] / norms, 2)
        modes.append((weights * both[:, : band[0], : band[1]]).sum(axis=0) * scale)
        noises.append(np.tensordot(weights[:, -1, -1], both[:, band[0] :, band[1] :], 1))
        late = kept & (times_s >= 2 / 3 * times_s[-1])
        image = rise[late if late.any() else kept].mean(axis=0)
        image -= rise[kept & (times_s < 0)].sum(axis=0) / max((kept & (times_s < 0)).sum(), 1)
        profiles.append((across[:3] @ image.T, down[:3] @ image))
    noise = max(float(np.sqrt(np.mean(np.square(noises)))), 1e-7 * float(np.abs(modes).max()))
    measurement = AreaMeasurement(plate, shape, times_s, complete[0], np.array(modes), noise)
    top_bottom, left_right = (
        _cuts(np.concatenate(lines), plate, 2 / 3 * times_s[-1] if is_video else times_s[-1])
        for lines in zip(*profiles, strict=True)
    )
    return replace(measurement, cuts=(top_bottom, left_right))


def rows_differ(measurement: AreaMeasurement) -> bool:
    """Tell whether the heat of all shots together varies along the stripes."""
    gains, (rows, columns) = measurement.gains, measurement.shape
    total, noise = measurement.modes.sum(axis=0), measurement.noise * len(measurement.modes) ** 0.5
    weights = gains / (gains**2 + max(0.01, 10 * noise / abs(total[0, 0])) ** 2)
    heat = (
        cosine_basis(len(gains), rows).T @ (weights * total) @ cosine_basis(len(gains.T), columns)
    )
    even = heat.mean(axis=0)
    scatter = 2 * noise * np.linalg.norm(weights[1:]) / np.sqrt(rows * columns)
    limits = np.maximum(_VARIATION * np.maximum(even, np.abs(even).mean()), _SIGNIFICANT * scatter)
    return bool((np.abs(heat - even) > limits).any())


def _lowest_and_finest(modes: int, pixels: int) -> np.ndarray:
    orders = [*range(modes), *range(max(pixels - _NOISE_MODES, 0), pixels)]
    return fft.idct(np.equal.outer(orders, np.arange(pixels)).astype(np.float32), norm="ortho")


def _cuts(lines: np.ndarray, plate: Plate, time_s: float) -> Sides:
    """Tell at which ends of the lines, (lines, pixels), heat flows in or out.

    A slope at an end leaves a tail of 1 / k² in the modes that the plate itself does not pass.
    """
    pixels = lines.shape[1]
    gains = mode_gains(plate, pixels, time_s)[0]
    orders = np.flatnonzero(gains < 1e-5 * gains[0])
    if len(orders) < 8:
        return False, False
    modes, tail = fft.dct(lines, norm="ortho")[:, orders], 1 / (np.pi * orders / pixels) ** 2
    tails = np.sqrt(2 / pixels) * np.stack([tail, tail * (-1.0) ** orders], axis=1)
    slopes = np.linalg.lstsq(tails, modes.T)[0]
    errors = np.mean((modes.T - tails @ slopes) ** 2) * np.diag(np.linalg.inv(tails.T @ tails))
    least = _SLOPE * lines.std() * plate.pixel_mm / plate.spread_mm
    first, last = (np.mean(slopes**2, axis=1) > 3 * errors + least**2).tolist()
    return first, last
