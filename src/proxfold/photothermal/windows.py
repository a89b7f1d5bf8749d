"""Cuts a wide plate into overlapping windows, each of them a plate with insulated edges.

Cropping the thermograms would leave heat that flows across the cuts, which no pattern in the window
explains. So the heat is first traced back to the heated face, faded out towards the cuts, and
blurred again. Away from the cuts that returns the data unchanged.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import fft

from proxfold.photothermal.measurement import Measurement

# In thicknesses.
WIDEST_WHOLE, _FADE = 40, 2


class Cuts(NamedTuple):
    """How a method wants a plate cut. Lengths are in thicknesses.

    Attributes:
        width: Of a window.
        margin: Beside a cut, in which the method's result is not trusted.
        blend: Beyond that, over which the trust rises.
        multiple: A window of many columns is cut down to a multiple of this many.
    """

    width: float
    margin: float
    blend: float
    multiple: int = 1


class Window(NamedTuple):
    """A part of a plate.

    Attributes:
        columns: Those of the plate that it holds.
        trust: For each of them, from 0 beside a cut to 1.
    """

    measurement: Measurement
    columns: slice
    trust: np.ndarray


def windows(whole: Measurement, cuts: Cuts) -> Iterator[Window]:
    """Yield windows whose trusted parts cover the plate; for a narrow one, the plate itself."""
    columns, per_thickness = len(whole.gains), whole.plate.spread_mm / whole.plate.pixel_mm
    if columns <= WIDEST_WHOLE * per_thickness:
        yield Window(whole, slice(0, columns), np.ones(columns))
        return
    size, overlap = (
        round(cuts.width * per_thickness),
        (2 * cuts.margin + cuts.blend) * per_thickness,
    )
    size -= size % cuts.multiple * (size > 5 * cuts.multiple)
    count = int(np.ceil((columns - overlap) / (size - overlap)))
    heat, rest = _traced_back(whole)
    logs = np.log(np.maximum(whole.gains, 1e-300))
    gains = np.exp(np.interp(np.arange(size) / size, np.arange(columns) / columns, logs))
    for start in np.linspace(0, columns - size, count).round().astype(int):
        part, steps = slice(start, start + size), (np.arange(size) + 0.5) / per_thickness
        from_cut = np.minimum(
            steps if part.start else np.inf, steps[::-1] if part.stop < columns else np.inf
        )
        fade = np.sin(np.pi / 2 * np.minimum(from_cut / _FADE, 1)) ** 2
        modes = gains * fft.dct(heat[:, part] * fade, norm="ortho")
        modes += fft.dct(rest[:, part], norm="ortho")
        trust = np.clip((from_cut - cuts.margin) / cuts.blend, 0, 1)
        yield Window(Measurement(whole.plate, whole.times_s, modes, gains), part, trust)


def _traced_back(whole: Measurement) -> tuple[np.ndarray, np.ndarray]:
    """Return Wiener's estimate of each shot's heat, and what it leaves of the thermograms."""
    modes, gains = whole.modes.astype(float), whole.gains.astype(float)
    passed = gains > 0.5
    power = np.mean((modes[:, passed] / gains[passed]) ** 2)
    heat = modes * gains / (gains**2 + whole.noise**2 / power)
    return fft.idct(heat, norm="ortho"), fft.idct(modes - gains * heat, norm="ortho")
