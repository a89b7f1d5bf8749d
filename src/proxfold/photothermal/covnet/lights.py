"""Random ways to light a plate. Lengths are in thicknesses."""

from typing import NamedTuple

import numpy as np

from proxfold.photothermal.covnet.scenes import log_uniform
from proxfold.photothermal.physics.lines import light_of_lines

_MOST_POSITIONS = 200


class Light(NamedTuple):
    """The light of the shots.

    Attributes:
        shots: Shape (shots, points).
        level: The mean over the shots that is usual in the scanned area.
    """

    shots: np.ndarray
    level: float


def draw_light(
    rng: np.random.Generator, points: int, step: float, shots: int, varied: bool
) -> Light:
    """Return at most this many shots, over all of the points or a part of them.

    Plain light is roughly even when summed. Varied light may leave gaps, go over a stretch twice,
    and change its power from shot to shot.
    """
    left, right = (rng.uniform(0, 0.3 * points) * (rng.random() < 0.5) for _ in range(2))
    width = (points - left - right) * step
    places = ((np.arange(points) + 0.5 - left) * step).astype(np.float32)
    kinds = (_array, _uneven_scan if varied else _even_scan, _random_lines, _flood, _cells)
    shares = (0.3, 0.52, 0.07, 0.03, 0.08) if varied else (0.6, 0.24, 0.13, 0.03, 0)
    light, level = kinds[rng.choice(len(kinds), p=shares)](rng, places, width, shots)
    jitter = rng.uniform(0, 0.28 if varied and rng.random() < 0.2 else 0.04)
    powers = np.exp(jitter * rng.standard_normal((len(light), 1), np.float32))
    return Light((light * powers).astype(np.float32), level)


def _lines(places: np.ndarray, centres: np.ndarray, widths: np.ndarray | float) -> np.ndarray:
    """Return the light of sharp lines, whose centres have the shape (shots, lines)."""
    edges = np.searchsorted(places, np.stack([centres - widths / 2, centres + widths / 2], axis=-1))
    on = edges[..., 0] < edges[..., 1]
    return light_of_lines(np.nonzero(on)[0], edges[on], (len(centres), len(places))) > 0


def _array(rng: np.random.Generator, places: np.ndarray, width: float, shots: int) -> Light:
    """An array of lines, a random few of them on, that stops at places and shifts at each."""
    lines, positions = int(rng.integers(6, 17)), int(rng.integers(2, 5))
    pitch = log_uniform(rng, 0.28, 0.6)
    line = pitch * min(int(rng.integers(1, positions)) / positions * rng.uniform(0.92, 1.12), 1)
    span = lines * pitch
    steps = span * rng.uniform(0.7, 1.15, int(width / span) + 2)
    steps += rng.exponential(1.5, len(steps)) * (rng.random(len(steps)) < 0.15)
    stops = np.cumsum(steps) - steps[0] + min(span, width) * rng.uniform(0.2, 0.5)
    stops = stops[: max(min(np.count_nonzero(stops < width), shots // (3 * positions)), 1)]
    repeats = max(shots // (len(stops) * positions), 1)
    shifts = pitch * (np.arange(positions) - (positions - 1) / 2) / positions
    centres = np.repeat(stops[:, None] + shifts, repeats)[:shots]
    centres += rng.normal(0, rng.uniform(0, 0.03), len(centres))
    shares = rng.uniform(0.08, 1, (len(centres), 1)) if rng.random() < 0.75 else np.array(0.5)
    on = rng.random((len(centres), lines)) < shares
    light = _lines(places, centres[:, None] + pitch * (np.arange(lines) - lines / 2), line * on)
    return Light(light, on.mean() * line / pitch / len(stops))


def _even_scan(rng: np.random.Generator, places: np.ndarray, width: float, shots: int) -> Light:
    """A scan whose lines overlap."""
    line = log_uniform(rng, 0.1, 0.8)
    return _scan(rng, places, width, shots, line, line * log_uniform(rng, 0.2, 0.85))


def _uneven_scan(rng: np.random.Generator, places: np.ndarray, width: float, shots: int) -> Light:
    """A scan that may have wide lines or wide steps, skip positions, or repeat some."""
    line = log_uniform(rng, 0.1, 1.2)
    coarse = log_uniform(rng, 1, 5) if rng.random() < 0.3 else log_uniform(rng, 0.3, 1)
    light, level = _scan(rng, places, width, shots, line, min(line * coarse, width / 6))
    first = rng.integers(len(light))
    stretch = slice(first, first + rng.integers(1, len(light) // 5 + 2))
    fault, count = rng.random(), len(light)
    if fault < 0.1 and count > 8:
        light = np.delete(light, stretch, axis=0)
    elif fault < 0.18:
        light = np.vstack([light, *[light[stretch]] * rng.integers(1, 4)])
    return Light(light, level * count / len(light))


def _scan(
    rng: np.random.Generator, places: np.ndarray, width: float, shots: int, line: float, step: float
) -> Light:
    """One line, or a few far apart, moved in even steps. Its profile is Gaussian or flatter."""
    most = min(shots, _MOST_POSITIONS)
    pitch = width if rng.random() < 0.6 else min(log_uniform(rng, 1, 10) + 2 * line, width)
    lines = max(round(width / pitch), int(np.ceil(width / (most * step))))
    pitch = width / lines
    positions = int(np.clip(round(pitch / step), 3, most))
    repeats = rng.integers(1, min(most // positions, 5) + 1) if rng.random() < 0.3 else 1
    centres = pitch * (np.arange(positions).repeat(repeats)[:, None] + 0.5) / positions
    centres += rng.normal(0, rng.uniform(0, 0.08) * line * (rng.random() < 0.6), centres.shape)
    offsets = places - centres.astype(np.float32)
    offsets -= pitch * np.clip(np.rint(offsets / pitch), 0, lines - 1)
    exponents = np.minimum(np.square(offsets * (2 / line)), 25)
    for _ in range(rng.choice([0, 1, 3], p=[0.55, 0.15, 0.3])):
        exponents = np.clip(np.square(exponents), 1e-9, 25)
    return Light(np.exp2(-exponents), min(line / pitch, 1))


def _random_lines(rng: np.random.Generator, places: np.ndarray, width: float, shots: int) -> Light:
    """Lines at random places, which merge where they overlap."""
    line = log_uniform(rng, 0.1, 0.6)
    density = log_uniform(rng, min(max(0.05, 3 / shots), 0.6), 0.6)
    expected = density * width / line
    lines = int(expected + 3 * np.sqrt(expected)) + 1
    centres = np.cumsum(rng.exponential(line / density, (shots, lines)), axis=1)
    return Light(_lines(places, centres, line * (centres < width)), 1 - np.exp(-density))


def _flood(rng: np.random.Generator, places: np.ndarray, width: float, shots: int) -> Light:
    """The same even light in every shot."""
    return Light(np.tile((places >= 0) & (places < width), (shots, 1)), 1.0)


def _cells(rng: np.random.Generator, places: np.ndarray, width: float, shots: int) -> Light:
    """A projector's random cells, averaged over the few or many that lie in a band of rows."""
    cell, rows = log_uniform(rng, 0.12, 0.7), round(log_uniform(rng, 1, 30))
    values = rng.binomial(rows, 0.5, (shots, int(width / cell) + 1)) / rows
    cells = np.clip(places / cell, 0, width / cell).astype(int)
    return Light(values[:, cells] * ((places >= 0) & (places < width)), 0.5)
