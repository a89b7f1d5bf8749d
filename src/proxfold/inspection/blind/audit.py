"""Holds the network's calls against the heat, adds what it missed, and flags the rest."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from proxfold.inspection.blind.evenness import Evenness, check_evenness
from proxfold.inspection.blind.heat_maps import HeatMap, mean_heat, peak_heat
from proxfold.inspection.blind.sound_level import find_level
from proxfold.inspection.blind.spots import Call, box, find_spots
from proxfold.inspection.spectra import Spectra
from proxfold.inspection.surface import Reason

# The peak heat is used if it scatters this much less than the mean; up to the second, it is even.
_FLATTER, _EVEN = 0.7, 0.03
# A call's bump must exceed this share of the least departure, and this many times the scatter.
_SHOWN, _SCATTERS = 0.6, 2
# In thicknesses: a shorter stripe is a spot, whose width the mean over all rows does not show.
_SHORTEST_STRIPE = 2
# In sigmas of the blur: how far from a call the heat of sound metal shows.
_CLEAR = 2
# The strongest shots of a scan over real defects take up this many times the weakest ones' heat.
_UNEQUAL_SHOTS = 1.5
_BLOCK_ROWS = 4


@dataclass(frozen=True, eq=False)
class Audit:
    """The result on the cells.

    Attributes:
        kept: The network's calls that the heat bears out.
        spots: The calls that the heat map adds.
        doubts: By reason.
        evenness: Of the statistic that was used; None if nothing was lit.
    """

    kept: list[Call]
    spots: list[Call]
    doubts: dict[Reason, np.ndarray]
    evenness: Evenness | None = None

    def probabilities(self, contrast: float) -> np.ndarray:
        """Return for each cell how surely it is called, or has heat that no call explains."""
        if not (evenness := self.evenness):
            return np.zeros(self.doubts[Reason.UNLIT].shape)
        logs = np.log(np.maximum(1 + evenness.errors, 1e-9) / contrast)
        unexplained = special.ndtr(logs / evenness.tolerances)
        called = [call.row["confidence"] * call.footprint for call in self.kept + self.spots]
        return np.max([unexplained, *called], axis=0)


def audit(
    spectra: Spectra,
    rows: list[dict[str, Any]],
    doubtful: np.ndarray,
    ignored: np.ndarray,
    contrast: float,
) -> Audit:
    """Check a method's calls, which cross all rows.

    Args:
        spectra: The shots.
        rows: Of the table of defects, from the corner of the cells.
        doubtful: Cells in which the method suspects a defect.
        ignored: Cells whose heat has another cause, such as a flaw.
        contrast: The least that counts as a defect.
    """
    cells, (peak, crests) = spectra.cells, peak_heat(spectra)
    maps = (replace(mean_heat(spectra), steady=peak.steady), peak)
    if not all((heat.lit & ~ignored).any() for heat in maps):
        return Audit([], [], {Reason.UNLIT: np.ones(cells.shape, bool)})

    def compared(calls: list[Call]) -> list[Evenness]:
        footprints = np.reshape([call.footprint for call in calls], (-1, *cells.shape))
        called = cells.nearby(_union(calls, cells.shape), peak.sigma_mm)
        # A defect's flanks are shorter in the peak heat, which leaves more of the plateaus.
        level = find_level(peak, peak.lit & ~ignored, called)
        of_peak = check_evenness(peak, level, footprints, ignored, contrast)
        level = of_peak.level.carried_over(peak, maps[0], of_peak.scatter)
        return [check_evenness(maps[0], level, footprints, ignored, contrast), of_peak]

    whole = [row | {"top_mm": 0.0, "bottom_mm": cells.size_mm[0]} for row in rows]
    made = [Call(row, box(cells, row)) for row in whole]
    if _crowded(made, doubtful, peak, ignored):
        return _unchecked(spectra, made)
    both = compared(made if cells.shape[0] == 1 else [])
    placed = [each for call in made if (each := _placed(call, both[0], ignored))]
    beside = crests & ~ignored & ~cells.nearby(_union(placed, cells.shape), peak.sigma_mm)
    kept = [call for call in placed if _borne_out(call, both, beside)]
    if len(kept) < len(made) or cells.shape[0] > 1:
        both = compared(kept)
    spots = []
    if both[0].level.widespread:
        unexplained = _departures(both, 1) & ~ignored & ~_union(kept, cells.shape)
        mean = replace(both[0], scatter=min(each.scatter for each in both))
        found = find_spots(mean, unexplained, contrast)
        spots = [call for call in found if _borne_out(call, both, beside & ~unexplained, contrast)]
    if spots:
        kept = [call for call in kept if not (call.footprint * _union(spots, cells.shape)).any()]
        both = compared(kept + spots)
    evenness = _flatter(both)[0]
    # A call that is not borne out is no proof of sound metal, unless a spot accounts for it.
    columns = _union(kept + spots, cells.shape).any(axis=0)
    refused = [call for call in made if not (call.footprint * columns).any()]
    doubts = {
        Reason.UNLIT: evenness.dark,
        Reason.UNEXPLAINED: _departures(both, 1) | _departures(both, -1) | evenness.level.ambiguous,
        Reason.UNCERTAIN: _union(refused, cells.shape),
    }
    return Audit(kept, spots, {r: _in_blocks(flags) for r, flags in doubts.items()}, evenness)


def _union(calls: list[Call], shape: tuple[int, ...]) -> np.ndarray:
    return sum((call.footprint for call in calls), np.zeros(shape)) > 0


def _crowded(calls: list[Call], doubtful: np.ndarray, peak: HeatMap, ignored: np.ndarray) -> bool:
    """Tell whether the blur leaves next to no lit metal between the calls of one line."""
    cells, lit = peak.cells, peak.lit & ~ignored
    taken = cells.nearby(_union(calls, cells.shape) | doubtful | ~lit, _CLEAR * peak.sigma_mm)
    free_mm = np.count_nonzero(~taken) * cells.step_mm[1]
    return bool(calls) and cells.shape[0] == 1 and free_mm < cells.plate.spread_mm / 2


def _unchecked(spectra: Spectra, calls: list[Call]) -> Audit:
    """Trust the network on a crowded plate, unless its shots are alike as in a coarse scan."""
    low, high = np.quantile(spectra.modes[:, 0, 0], [0.1, 0.9])
    doubts = {r: np.zeros(spectra.cells.shape, bool) for r in (Reason.UNLIT, Reason.UNCERTAIN)}
    if high > _UNEQUAL_SHOTS * low:
        return Audit(calls, [], doubts)
    return Audit([], [], doubts | {Reason.UNCERTAIN: ~doubts[Reason.UNLIT]})


def _in_blocks(flags: np.ndarray) -> np.ndarray:
    """Let a few rows of cells share their doubts, so that a ragged area makes few rectangles."""
    blocks = np.logical_or.reduceat(flags, np.arange(0, len(flags), _BLOCK_ROWS))
    return np.repeat(blocks, _BLOCK_ROWS, axis=0)[: len(flags)]


def _flatter(both: list[Evenness]) -> list[Evenness]:
    """Put the statistic first in which the light is more even."""
    mean, peak = both
    return both[::-1] if mean.scatter > max(_EVEN, peak.scatter / _FLATTER) else both


def _departures(both: list[Evenness], sign: int) -> np.ndarray:
    """Flag too much heat (1), or too little (−1). A place that was lit twice shows in one only."""
    first, second = _flatter(both)
    even = second.scatter < _EVEN and second.heat.sigma_mm < 1.5 * first.heat.sigma_mm
    others = second.heat.cells.nearby(sign * second.errors, second.heat.sigma_mm)
    clear = even & (sign > 0) & ~second.flanks & (others < second.least / 2)
    # Only the mean is linear in the heat, and so has the flanks that the calls predict.
    mean = both[0]
    misshapen = first.flanks & (first is not mean) & ~mean.departures(sign)
    return first.departures(sign, ~(clear | misshapen))


def _placed(call: Call, evenness: Evenness, ignored: np.ndarray) -> Call | None:
    """Return a call with the rows in which it shows; None if it is a spot, or comes and goes."""
    cells = evenness.heat.cells
    if cells.shape[0] == 1:
        return call
    sign = 1 if call.row["absorbs"] == "more" else -1
    profile = sign * np.average(evenness.ratios - 1, axis=1, weights=call.footprint[0])[:, None]
    seen = (evenness.heat.lit & ~ignored) @ call.footprint[0] > 0
    half = np.quantile(profile[seen], 0.95) / 2 if seen.any() else 0
    inside = profile >= half
    if half <= 0 or inside[seen].mean() > 0.95:
        return call
    _, _, top, bottom = cells.half_height_mm(profile, inside, half)
    length = inside.sum() * cells.step_mm[0]
    if length < max(_SHORTEST_STRIPE * cells.plate.spread_mm, 0.9 * (bottom - top)):
        return None
    row = call.row | {"top_mm": top, "bottom_mm": bottom}
    return Call(row, box(cells, row))


def _borne_out(call: Call, both: list[Evenness], crests: np.ndarray, contrast: float = 1) -> bool:
    """Tell whether the heat shows a call, against sound metal on which light was centred too.

    Each position of a coarse scan makes a bump, but none is higher than the others.
    """
    evenness, peak, cells = _flatter(both)[0], both[1], call.footprint > 0
    least = max(_SHOWN * evenness.least, _SCATTERS * evenness.scatter)
    if evenness.level.ambiguous or not crests.any():
        return False
    if call.row["absorbs"] == "less":
        return bool(evenness.contrasts[cells].min() < 1 - least)
    over_crests = peak.contrasts[cells].max() / np.median(peak.ratios[crests])
    stands_out = over_crests > max(1 + _SHOWN * peak.least, contrast**0.5)
    return bool(evenness.contrasts[cells].max() > 1 + least and stands_out)
