"""Random defects on random metal. Lengths are in thicknesses."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from proxfold.photothermal.covnet.recipe import Conditions
from proxfold.photothermal.simulation.specimen import coverage

SOUND_SHARE = 0.11
NARROWEST_GAP, _WIDEST_GAP = 0.06, 1.2
_PATCH_SHARE, _WIDEST_PATCH = 0.16, 0.7
_FAINTEST, _DARKEST = 1.2, 12


class Surface(NamedTuple):
    """A plate's heated face.

    Attributes:
        absorption: At each point, with sound metal near 1.
        covered: The share of each point that each stripe covers, (stripes, points).
        contrasts: Each stripe's absorption over that of sound metal.
    """

    absorption: np.ndarray
    covered: np.ndarray
    contrasts: np.ndarray


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    """Draw a number whose order of magnitude is uniform."""
    return float(low * (high / low) ** rng.random())


def smooth_noise(rng: np.random.Generator, points: int, length: float) -> np.ndarray:
    """Return noise of unit variance, blurred by a Gaussian of this many points."""
    coarse = ndimage.gaussian_filter1d(rng.standard_normal(int(3 * points / length) + 2), 3)
    places = 3 * np.arange(points) / length
    return np.interp(places, np.arange(len(coarse)), coarse) * np.sqrt(6 * np.sqrt(np.pi))


def draw_surface(
    rng: np.random.Generator,
    conditions: Conditions,
    points: int,
    step: float,
    gap: float,
    varied: bool,
) -> Surface:
    """Draw stripes, no two of them closer than the gap.

    A plain surface has equally black stripes on bright, even metal, as the paper's specimen has. A
    varied one may have faint, dark or unequal stripes, a wide patch, and mottled metal.
    """
    edges = _stripes(rng, conditions, points * step, gap)
    if varied and rng.random() < _PATCH_SHARE:
        edges = _with_patch(rng, edges, points * step)
    covered, unevenness = coverage(edges, points, step), rng.random() ** 2
    dimmest, brightest = conditions.background
    contrasts = np.full(len(edges), 1 / log_uniform(rng, 0.9 * dimmest, 1.15 * brightest))
    if varied:
        contrasts = _varied_contrasts(rng, len(edges), 1 / dimmest)
    contrasts **= 1 + 0.06 * unevenness * rng.standard_normal(len(edges))
    metal = 1 + 0.05 * unevenness * rng.standard_normal(points // 4 + 1).repeat(4)[:points]
    if varied and rng.random() < 0.18:
        mottle = smooth_noise(rng, points, log_uniform(rng, 0.22, 1) / step)
        metal *= np.exp(rng.uniform(0.03, 0.26) * mottle)
    return Surface(contrasts @ covered + (1 - covered.sum(axis=0)) * metal, covered, contrasts)


def _stripes(
    rng: np.random.Generator, conditions: Conditions, width: float, gap: float
) -> np.ndarray:
    """Return edges, (stripes, 2): lone stripes and close groups, or none at all."""
    narrowest, widest = 0.9 * conditions.stripe[0], 1.1 * conditions.stripe[1]
    spans = ((narrowest, widest), (narrowest, 3 * narrowest), (max(widest / 3, narrowest), widest))
    spacing, edges = log_uniform(rng, 1, 8), []
    place = np.inf if rng.random() < SOUND_SHARE else rng.uniform(-1, 1.5 * spacing)
    stripe, close = 0.0, False
    while place < width:
        if close and rng.random() < 0.6:
            stripe = float(np.clip(stripe * rng.uniform(0.85, 1.15), narrowest, widest))
        else:
            stripe = log_uniform(rng, *spans[rng.choice(3, p=(0.55, 0.35, 0.1))])
        edges.append((place, place + stripe))
        close = rng.random() < (0.25 if close else 0.55 if stripe < widest / 3 else 0.3)
        place += stripe + (
            log_uniform(rng, gap, _WIDEST_GAP) if close else 1 + rng.exponential(spacing)
        )
    return np.reshape(edges, (-1, 2))


def _with_patch(rng: np.random.Generator, edges: np.ndarray, width: float) -> np.ndarray:
    """Add one wide patch, and keep the stripes that lie clear of it on half of the plates."""
    patch = width * rng.uniform(0.15, _WIDEST_PATCH)
    left = (width - patch) * rng.beta(2.5, 2.5)
    clear = (edges[:, 1] < left - 0.5) | (edges[:, 0] > left + patch + 0.5)
    return np.vstack([edges[clear & (rng.random() < 0.5)], [left, left + patch]])


def _varied_contrasts(rng: np.random.Generator, stripes: int, blackest: float) -> np.ndarray:
    """Return contrasts that are all alike, or all of one sign, or each on its own."""
    kind = rng.choice(3, p=(0.66, 0.2, 0.14))
    darker = rng.random(stripes if kind == 2 else 1) < 0.33
    # Faint stripes are the hard ones, and get more than their share.
    shares = rng.random(stripes if kind else 1) ** 1.5
    sizes = np.log(np.where(darker, _DARKEST, max(blackest, _DARKEST)))
    faintest = np.log(_FAINTEST)
    sizes = faintest * (sizes / faintest) ** (0.5 * shares + 0.5 * shares**0.4)
    return np.exp(np.where(darker, -sizes, sizes)) * np.ones(stripes)
