"""Random stripes and random ways to light them. Lengths are in thicknesses."""

from typing import NamedTuple

import numpy as np

from proxfold.photothermal.covnet.recipe import Conditions

SOUND_SHARE = 0.1
NARROWEST_GAP, _WIDEST_GAP = 0.06, 1.2


class Light(NamedTuple):
    """Laser lines.

    Attributes:
        edges: Shape (shots, lines, 2). Lines do not overlap, and one that is off has no width.
        level: The share of the shots that light a place in the scanned area.
    """

    edges: np.ndarray
    level: float


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    """Draw a number whose order of magnitude is uniform."""
    return float(low * (high / low) ** rng.random())


def draw_stripes(
    rng: np.random.Generator, conditions: Conditions, width: float, gap: float
) -> np.ndarray:
    """Return edges, (stripes, 2): lone stripes and close groups, or none at all.

    No two stripes are closer than the gap.
    """
    narrowest, widest = 0.9 * conditions.stripe[0], 1.1 * conditions.stripe[1]
    spacing, edges = log_uniform(rng, 1, 8), []
    place = np.inf if rng.random() < SOUND_SHARE else rng.uniform(-1, 1.5 * spacing)
    stripe, close = 0.0, False
    while place < width:
        if close and rng.random() < 0.6:
            stripe = float(np.clip(stripe * rng.uniform(0.85, 1.15), narrowest, widest))
        else:
            stripe = log_uniform(rng, narrowest, widest if rng.random() < 0.65 else 3 * narrowest)
        edges.append((place, place + stripe))
        close = rng.random() < (0.25 if close else 0.55)
        place += stripe + (
            log_uniform(rng, gap, _WIDEST_GAP) if close else 1 + rng.exponential(spacing)
        )
    return np.reshape(edges, (-1, 2))


def draw_light(rng: np.random.Generator, width: float, shots: int) -> Light:
    """Return the lines of at most this many shots, over all of the width or a part of it."""
    left, right = (rng.uniform(0, 0.3 * width) * (rng.random() < 0.5) for _ in range(2))
    kind = (_array, _comb, _random_lines, _flood)[rng.choice(4, p=(0.56, 0.18, 0.22, 0.04))]
    edges, level = kind(rng, width - left - right, shots)
    return Light(edges + left, level)


def _lines(centres: np.ndarray, widths: np.ndarray | float) -> np.ndarray:
    return np.stack([centres - widths / 2, centres + widths / 2], axis=-1)


def _array(rng: np.random.Generator, width: float, shots: int) -> Light:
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
    edges = _lines(centres[:, None] + pitch * (np.arange(lines) - (lines - 1) / 2), line * on)
    return Light(edges, on.mean() * line / pitch / len(stops))


def _comb(rng: np.random.Generator, width: float, shots: int) -> Light:
    """One line, or a few far apart, moved in even steps."""
    line = log_uniform(rng, 0.1, 0.7)
    pitch = min(log_uniform(rng, 1, 30), width, shots * line / 1.5)
    lines = round(width / pitch)
    pitch = width / lines
    centres = pitch * ((np.arange(shots)[:, None] + 0.5) / shots + np.arange(lines))
    centres += rng.normal(0, rng.uniform(0, 0.05) * line, (shots, 1))
    return Light(_lines(centres, min(line, pitch)), min(line / pitch, 1))


def _random_lines(rng: np.random.Generator, width: float, shots: int) -> Light:
    """Lines at random places, which merge where they overlap."""
    line = log_uniform(rng, 0.1, 0.6)
    density = log_uniform(rng, min(max(0.05, 3 / shots), 0.6), 0.6)
    expected = density * width / line
    lines = int(expected + 3 * np.sqrt(expected)) + 1
    centres = np.cumsum(rng.exponential(line / density, (shots, lines)), axis=1)
    edges = _lines(centres, line * (centres < width))
    edges[:, :-1, 1] = np.minimum(edges[:, :-1, 1], edges[:, 1:, 0])
    return Light(edges, 1 - np.exp(-density))


def _flood(rng: np.random.Generator, width: float, shots: int) -> Light:
    """The same even light in every shot."""
    return Light(np.broadcast_to([0, width], (shots, 1, 2)), 1.0)
