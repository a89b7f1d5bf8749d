"""Outlines a flaw, by fitting a thin barrier to the flow of heat through the plate.

The temperature jumps across a void or a delamination. To the metal around it, a jump J at depth d
is a source of its own, which reaches the rear face as −J sinh(qd) / sinh(qL) and the heated one as
J sinh(q(L − d)) / sinh(qL), with q² = k² + s / α in Laplace's domain. J is far sharper than the
misfit that it causes, and ends where the flaw does.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from proxfold.inspection.cells import Cells
from proxfold.inspection.checks.course import detrended
from proxfold.inspection.filtering import TimeCourses

# In thicknesses, and in crossing times: heat takes longer to get round a wider flaw.
_DEPTHS, _LIFETIMES = (0.15, 0.25, 0.35, 0.5, 0.65, 0.8), (0.06, 0.15, 0.4, 1.2)
# The jump builds up at this rate over the depth squared.
_ARRIVAL = 5
_DEPTH_MODES, _TABLE_POINTS, _MOST_FRAMES = 40, 80, 200
_RIDGE = 0.005


def temperature_jump(cells: Cells, residual: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """Return the jump in each cell, at any scale, for the barrier that explains a residual best.

    Args:
        cells: Of the plate.
        residual: The modes that the mean of the shots leaves unexplained, (frames, down, across).
        times_s: Of the frames, from the start of the pulse.
    """
    frames = np.s_[:: -(-len(times_s) // _MOST_FRAMES)]
    residual, times_s = residual[frames].reshape(-1, cells.numbers.size), times_s[frames]
    kept = np.ones(len(times_s), bool)
    heating, _ = TimeCourses(cells.responses(cells.plate, times_s)).shapes(kept)
    fits = []
    for response in _responses(cells, times_s):
        shapes = detrended(response, kept)
        # What a source on the heated face could do has been taken for absorption.
        shapes -= heating * np.sum(shapes * heating, axis=0)
        energies, matches = np.sum(shapes**2, axis=0), np.sum(shapes * residual, axis=0)
        modes = matches / (energies + _RIDGE * energies.max())
        fits.append((modes @ matches, modes))
    best = max(fits, key=lambda fit: fit[0])[1].reshape(cells.shape)
    return cells.values_of(best * cells.blur(cells.plate.spread_mm / 8))


def _responses(cells: Cells, times_s: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the filmed face's response to each barrier, (frames, modes)."""
    plate, rear = cells.plate, cells.plate.geometry == "transmission"
    times = np.maximum(times_s, 0)[:, None] / plate.crossing_s
    heated = np.minimum(times, plate.pulse_s / plate.crossing_s)

    def pulsed(rates: np.ndarray | float) -> np.ndarray:
        return -np.expm1(-rates * heated) / rates * np.exp(-rates * (times - heated))

    numbers = cells.numbers.ravel() * plate.spread_mm
    table, orders = np.linspace(0, numbers.max(), _TABLE_POINTS), np.arange(1, _DEPTH_MODES)
    rates = table**2 + (np.pi * orders[:, None, None]) ** 2
    decays = pulsed(rates)
    for depth, lifetime in itertools.product(_DEPTHS, _LIFETIMES):
        # The last factor is Lanczos's, without which the series would ring.
        weights = orders * np.sin(np.pi * orders * (depth if rear else 1 - depth))
        weights *= (-1.0) ** (orders + (not rear)) * np.sinc(orders / _DEPTH_MODES)
        fading, rising = (
            np.tensordot(weights, (pulsed(rate) - decays) / (rates - rate), 1)
            for rate in (1 / lifetime, 1 / lifetime + _ARRIVAL / depth**2)
        )
        yield np.stack([np.interp(numbers, table, frame) for frame in fading - rising])
