"""A stretch of the filmed line as a linear problem of its own, with the heat from beside it."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import fft, interpolate

from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.physics.heat import wave_gains

# In lengths of the heat's spread: from how far heat reaches a window, how far its core lies from
# its ends, the core's width, and the widest line that is not cut at all.
_REACH, _GUARD, _CORE, _WHOLE = 7, 2, 15, 32
# The finest mode in use has this many radians to that length.
_FINEST = 24
_NARROWEST_CORE = 256


@dataclass(frozen=True, eq=False)
class Window:
    """data = gains × (modes @ heat) + white noise, with orthonormal modes.

    Attributes:
        source: The light's columns whose heat reaches the window.
        core: The light's columns that this window answers for.
        data: (shots, modes).
        gains: (modes,), falling.
        modes: (modes, columns of the source).
    """

    source: slice
    core: slice
    data: np.ndarray
    gains: np.ndarray
    modes: np.ndarray


def windows_of(
    measurement: Measurement, first: int, columns: int, weights: np.ndarray | None
) -> Iterator[Window]:
    """Cut a measurement into overlapping windows, so that time and memory grow with its width.

    Args:
        measurement: Of the filmed columns.
        first: Where those start among the light's. The plate goes on as far as its light does.
        columns: The light's.
        weights: Of the matched filter, (frames, modes), if they are not the gains themselves.
    """
    plate, count = measurement.plate, len(measurement.gains)
    length, filmed = plate.spread_mm / plate.pixel_mm, slice(first, first + count)
    reach, guard = int(_REACH * length), int(_GUARD * length)
    band = min(measurement.band, int(_FINEST * count / (np.pi * length)) + 2)
    lines = fft.idct(measurement.modes, norm="ortho")
    widest = count if count <= _WHOLE * length else max(_CORE * length, _NARROWEST_CORE)
    pieces = int(np.ceil(count / widest))
    for start, stop in itertools.pairwise(first + count * np.arange(pieces + 1) // pieces):
        core = slice(int(start), int(stop))
        window = _widened(core, guard, filmed)
        view = _widened(window, reach, filmed)
        source = _widened(window, reach, slice(0, columns))
        kept = min(int(np.ceil(band * _size(source) / count)), _size(source))
        cosines = fft.idct(np.eye(kept, _size(source)), norm="ortho")
        seen = fft.dct(cosines[:, _within(view, source)], norm="ortho")
        seen *= _filtered_gains(measurement, weights, kept, _size(source), _size(view))
        responses = fft.idct(seen, norm="ortho")[:, _within(window, view)]
        squares, mixtures = np.linalg.eigh(responses @ responses.T)
        order = np.flatnonzero(squares > (0.5 * measurement.gains[band - 1]) ** 2)[::-1]
        order = order[squares[order] > 1e-14 * squares[-1]]
        gains, mixtures = np.sqrt(squares[order]), mixtures[:, order].T
        data = lines[:, _within(window, filmed)] @ (mixtures @ responses).T / gains
        yield Window(source, core, data, gains, mixtures @ cosines)


def _filtered_gains(
    measurement: Measurement, weights: np.ndarray | None, kept: int, source: int, view: int
) -> np.ndarray:
    """Return the gain of each mode of the source in each mode of the filtered view.

    Where the view cuts through the plate, a mode of the one leaks into all modes of the other,
    and each of those is filtered in time as if it cooled at its own rate.
    """
    plate, count = measurement.plate, len(measurement.gains)
    numbers = np.arange(kept) / source
    if view == source:
        logs = np.log(np.maximum(measurement.gains, 1e-30))
        spline = interpolate.make_interp_spline(np.arange(count) / count, logs)
        return np.exp(spline(numbers))[:, None]
    times_s, scale = np.array(measurement.times_s), np.pi / plate.pixel_mm
    if weights is None:
        weights = np.maximum(wave_gains(plate, scale * np.arange(count) / count, times_s), 1e-100)
        weights = weights / np.linalg.norm(weights, axis=0)
    spline = interpolate.make_interp_spline(np.arange(count) / count, weights.T.astype(float))
    gains = wave_gains(plate, scale * numbers, times_s).T @ spline(np.arange(view) / view).T
    return gains * (measurement.gains[0] / gains[0, 0])


def _widened(span: slice, by: int, limits: slice) -> slice:
    return slice(max(span.start - by, limits.start), min(span.stop + by, limits.stop))


def _within(span: slice, outer: slice) -> slice:
    return slice(span.start - outer.start, span.stop - outer.start)


def _size(span: slice) -> int:
    return int(span.stop - span.start)
