"""Checks on single thermograms, which have no course in time to show what is no heating."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from proxfold.base.errors import InputError
from proxfold.inspection.setup import Setup

# Odd shots are dropped only while they are this few. More of them are how the plate was lit.
_ODD_SHARE = 0.25
_ROUGHNESS_FACTOR = 10
# In thicknesses: a shot is cold where it stays at its lowest level for this long.
_COLD_STRETCH = 0.8
# An offset below this share of the usual peak changes no call.
_LEAST_OFFSET = 0.002


@dataclass(frozen=True, eq=False)
class Stills:
    """What is wrong with a series of thermograms.

    Attributes:
        unheated: Flags the shots that are a straight line, like a background or a header row.
        strays: Flags the shots whose level or noise is far from that of the others.
        offsets: What each shot reads on cold metal, where that is not 0.
    """

    unheated: np.ndarray
    strays: np.ndarray
    offsets: np.ndarray


def check_stills(rises: np.ndarray, setup: Setup, name: str) -> Stills:
    """Find what can be repaired in (shots, positions), and refuse the rest."""
    noises = np.median(np.abs(np.diff(rises, 2)), axis=1) / (0.6745 * np.sqrt(6))
    noise, spans = float(np.median(noises)), np.ptp(rises, axis=1)
    x = np.linspace(-1, 1, rises.shape[1])
    bends = rises - np.polynomial.polynomial.polyval(x, np.polyfit(x, rises.T, 1)[::-1])
    unheated = _few(bends.std(axis=1) <= np.maximum(1.3 * np.maximum(noises, noise), 1e-3 * spans))
    floors = np.quantile(rises, 0.02, axis=1)
    departures = np.abs(floors - np.median(floors))
    raised = departures > np.minimum(spans, np.median(spans)) + 10 * np.median(departures)
    rough = noises > _ROUGHNESS_FACTOR * noise + 0.01 * np.median(spans)
    strays = _few((raised | rough) & ~unheated)
    usual = ~(unheated | strays)
    offsets = np.zeros(len(rises))
    offsets[usual] = _offsets(rises[usual], noise, setup, name)
    return Stills(unheated, strays, offsets)


def _few(flags: np.ndarray) -> np.ndarray:
    return flags & (flags.mean() <= _ODD_SHARE)


def _offsets(rises: np.ndarray, noise: float, setup: Setup, name: str) -> np.ndarray:
    """Return each shot's reading on cold metal, and refuse what shows no rise above it."""
    level, top = np.quantile(rises, [0.01, 0.999])
    if setup.ambient is None and level > 0.4 * rises.max():
        raise InputError(
            f"{name}: the coldest pixels read about {level:.4g}, so these may not be rises in "
            "temperature; set `ambient` to the reading without a pulse, or to 0 if they are"
        )
    cold, offsets = _cold_levels(rises, noise, setup), np.zeros(len(rises))
    if cold is not None:
        significant = np.abs(cold) > max(noise, _LEAST_OFFSET * np.median(np.ptp(rises, axis=1)))
        offsets = cold if significant.mean() > _ODD_SHARE else offsets
    elif -level > max(top, 6 * noise) or _cold_levels(-rises, noise, setup) is not None:
        raise InputError(
            f"{name}: the thermograms fall where heating would make them rise; check that the "
            "background was subtracted from them, not they from it, and check `ambient`"
        )
    return offsets


def _cold_levels(rises: np.ndarray, noise: float, setup: Setup) -> np.ndarray | None:
    """Return each shot's lowest level, if most shots are flat there while others are hot."""
    reach = max(round(_COLD_STRETCH * setup.spread_mm / setup.pixel_mm), 8)
    smooth = ndimage.uniform_filter1d(rises, reach // 2, axis=1)
    spans = np.ptp(smooth, axis=1, keepdims=True)
    tolerance = np.maximum(6 * noise / np.sqrt(reach // 2), 1e-3 * spans)
    heights = smooth - smooth.min(axis=1, keepdims=True)
    cold = ndimage.binary_opening(heights <= tolerance, np.ones((1, reach), bool))
    # Evenly lit sound metal is flat too, but then no shot has its light in another place.
    lit_elsewhere = (heights > 0.2 * np.median(spans) + tolerance).any(axis=0)
    scatters = smooth.std(axis=0)
    steady = (scatters < np.median(tolerance)) & (scatters.max() > 0.1 * np.median(spans))
    known = (cold & (lit_elsewhere | steady)).any(axis=1) & (tolerance < 0.05 * spans)[:, 0]
    if known.mean() < 0.5:
        return None
    levels = (rises * cold).sum(axis=1) / np.maximum(cold.sum(axis=1), 1)
    return np.where(known, levels, np.median(levels[known]))
