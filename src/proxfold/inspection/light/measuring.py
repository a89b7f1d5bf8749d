"""Reads every row of the shots again, for a map in two dimensions."""

import numpy as np
from scipy import fft

from proxfold.inspection.checks.edges import open_ends
from proxfold.inspection.evidence import Evidence
from proxfold.inspection.filtering import TimeCourses
from proxfold.photothermal.known_light.area_modes import AreaMeasurement, area_band, area_gains

# So many of the finest modes along each axis show the noise, and of the lowest an edge's slope.
_NOISE_MODES, _EDGE_MODES = 8, 3


def measure_area(evidence: Evidence, is_video: bool) -> AreaMeasurement:
    """Return the lowest modes of each shot, through the matched filter over time."""
    assert evidence.measurement
    plate, times_s = evidence.measurement.plate, np.array(evidence.measurement.times_s)
    rows, columns = shape = evidence.picture.shape
    band = area_band(plate, shape, times_s)
    down, across = (_lowest_and_finest(*sizes) for sizes in zip(band, shape, strict=True))
    gains = area_gains(plate, shape, band, times_s).reshape(len(times_s), -1)
    courses = TimeCourses(gains) if is_video else None

    def weights(kept: np.ndarray) -> np.ndarray:
        shapes, factors = courses.shapes(kept) if courses else (np.ones_like(gains), 1)
        return (shapes * factors).reshape(-1, *band)

    since_s = times_s - plate.pulse_s
    late, before = since_s >= min(2 / 3 * since_s[-1], since_s[-1]), times_s < 0
    modes, noises, profiles = [], [], []
    for rise, kept in evidence.rereading:
        both = down @ (rise.reshape(-1, columns) @ across.T).reshape(len(rise), rows, -1)
        own = weights(kept)
        modes.append((own * both[:, : band[0], : band[1]]).sum(axis=0))
        noises.append(np.tensordot(own[:, -1, -1], both[:, band[0] :, band[1] :], 1))
        after, level = (rise[at].sum(0) / max((at & kept).sum(), 1) for at in (late, before))
        image = after - level
        profiles.append((across[:_EDGE_MODES] @ image.T, down[:_EDGE_MODES] @ image))
    noise = max(float(np.sqrt(np.mean(np.square(noises)))), 1e-7 * float(np.abs(modes).max()))
    top_bottom, left_right = (
        open_ends(np.concatenate(lines), plate, float(since_s[late][0]))
        for lines in zip(*profiles, strict=True)
    )
    complete, cuts = weights(np.ones(len(times_s), bool)), (top_bottom, left_right)
    return AreaMeasurement(plate, (rows, columns), times_s, complete, np.array(modes), noise, cuts)


def _lowest_and_finest(modes: int, pixels: int) -> np.ndarray:
    orders = [*range(modes), *range(max(pixels - _NOISE_MODES, 0), pixels)]
    return fft.idct(np.equal.outer(orders, np.arange(pixels)).astype(np.float32), norm="ortho")
