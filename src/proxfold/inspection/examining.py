"""Filters repaired shots into measurements, and examines their cooling and their rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import ndimage

from proxfold.inspection.areas import moved
from proxfold.inspection.cells import Cells
from proxfold.inspection.checks.cooling import FLAW_COLUMNS, Cooling, Misfits
from proxfold.inspection.checks.edges import open_ends, warm_frames
from proxfold.inspection.continuation import MARGINS, Continuation
from proxfold.inspection.evidence import Continued, Evidence
from proxfold.inspection.filtering import MatchedFilter
from proxfold.inspection.spectra import SpectraFilter
from proxfold.inspection.surface import Reason
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.physics.plate import Plate

# Bands that differ by this share of their heat may hide a faint spot.
_ROW_CONTRAST, _SIGNIFICANCE = 0.005, 5.5
# In thicknesses. Heat is not continued beyond the first and last rows, so their margin is wider.
_ROW_MARGIN = 1.5


class ShotFilter:
    """Takes the shots one by one, each with its bands and then with the mean over all rows.

    Args:
        plate: The one that the measurements are made for.
        closest: The plate that follows the video best, against which the cooling is judged.
        times_s: Of the frames, from the start of the pulse.
    """

    def __init__(
        self, plate: Plate, closest: Plate, times_s: np.ndarray, continuation: Continuation
    ) -> None:
        self.plate, self.times_s, self.continuation = plate, times_s, continuation
        positions, padded = continuation.positions, continuation.positions + sum(continuation.pads)
        self.line = SpectraFilter(closest, (1, padded), times_s)
        self._filters = {
            width: MatchedFilter(plate, width, times_s) for width in {positions, padded}
        }
        self._modes: dict[int, list[np.ndarray]] = {width: [] for width in self._filters}

    def add(self, rise: np.ndarray, kept: np.ndarray) -> bool:
        """Take a shot, (frames, bands + 1, positions), unless it lacks the frames that matter."""
        padded = self.continuation(rise, kept)
        forms = {each.shape[-1]: each for each in (rise, padded)}
        modes = {width: self._filters[width](each, kept) for width, each in forms.items()}
        whole = {width: each for width, each in modes.items() if each is not None}
        if len(whole) < len(modes):
            return False
        for width, each in whole.items():
            self._modes[width].append(each)
        self.line.add(padded[:, -1:], kept)
        return True

    def measurements(self, padded: bool) -> tuple[Measurement, list[Measurement]]:
        """Return the measurement of all rows, and of each band if there are several."""
        width = (max if padded else min)(self._modes)
        times_s, gains = tuple(self.times_s.tolist()), self._filters[width].gains
        modes = np.stack(self._modes[width], axis=1)
        *bands, whole = (Measurement(self.plate, times_s, each, gains) for each in modes)
        return whole, bands if len(bands) > 1 else []


def examined(evidence: Evidence, filtering: ShotFilter) -> Evidence:
    """Return the evidence with its measurements and, unless it has an objection, its cooling."""
    whole, bands = filtering.measurements(padded=False)
    evidence = replace(evidence, measurement=whole, bands=bands)
    if evidence.objection:
        return evidence
    pads, plate, rows = filtering.continuation.pads, filtering.plate, len(evidence.picture)
    continued = Continued(*filtering.measurements(padded=True), pads)
    sheet, noise, open_rows = filtering.line, continued.measurement.noise, (False, False)
    if rows * plate.pixel_mm >= plate.spread_mm and bands_differ(evidence, _ROW_CONTRAST):
        sheet, open_rows = _all_rows(evidence, filtering)
        noise *= np.sqrt(np.count_nonzero(~evidence.rereading.faulty.all(axis=1)))
    margins = _margins(sheet.cells, pads, open_rows)
    cooling, doubts = None, {Reason.MARGIN: margins}
    if sheet.residuals:
        cooling, doubts = _cooling(Misfits(sheet.residuals), margins, continued, rows)
    doubts = {reason: continued.cropped(flags) for reason, flags in doubts.items()}
    return replace(
        evidence,
        continued=continued,
        spectra=sheet.spectra(noise),
        cooling=cooling,
        doubts=evidence.doubts | doubts,
    )


def bands_differ(evidence: Evidence, share: float, but_for_a_factor: bool = False) -> bool:
    """Tell whether a band's mean heat differs somewhere from that of all rows, beyond noise."""
    whole = evidence.measurement
    assert whole
    cells = Cells(whole.plate, (1, len(whole.gains)))
    blur = cells.blur(whole.plate.spread_mm / 3)

    def heat(measurement: Measurement) -> np.ndarray:
        return cells.values_of(measurement.modes[:, : cells.shape[1]].mean(axis=0) * blur)

    usual = heat(whole)
    level = np.maximum(usual, 0.05 * usual.max())
    for band in evidence.bands:
        own, noise = heat(band), band.noise * np.sqrt(np.mean(blur**2) / len(band.modes))
        factor = np.sum(own * usual) / np.sum(usual**2) if but_for_a_factor else 1
        if (np.abs(own - factor * usual) > np.maximum(share * level, _SIGNIFICANCE * noise)).any():
            return True
    return False


def _all_rows(evidence: Evidence, filtering: ShotFilter) -> tuple[SpectraFilter, tuple[bool, bool]]:
    """Filter the shots again in two dimensions, and tell whether heat crosses the outer rows."""
    line, times_s, profiles = filtering.line.cells, filtering.times_s, []
    sheet = SpectraFilter(line.plate, (len(evidence.picture), line.pixels[1]), times_s)
    cells, since_s = sheet.cells, times_s - line.plate.pulse_s
    warm = warm_frames(since_s, line.plate)
    stride = int(np.ceil(line.plate.spread_mm / line.plate.pixel_mm))
    for rise, kept in evidence.rereading.reduced(cells.rows_of):
        sheet.add(filtering.continuation(rise, kept), kept)
        image = rise[warm].sum(axis=0) / max((warm & kept).sum(), 1)
        profiles.append(np.add.reduceat(image, np.arange(0, image.shape[1], stride), axis=1).T)
    on_cells = line.plate.model_copy(update={"pixel_mm": float(cells.step_mm[0])})
    return sheet, open_ends(np.concatenate(profiles), on_cells, float(since_s[warm][0]))


def _margins(cells: Cells, pads: tuple[int, int], open_rows: tuple[bool, bool]) -> np.ndarray:
    """Flag the padded image's pixels that lie too near an open end."""
    plate, flags = cells.plate, np.zeros(cells.pixels, bool)
    across, down = (
        round(share * plate.spread_mm / plate.pixel_mm)
        for share in (MARGINS[plate.geometry], _ROW_MARGIN)
    )
    for side, pad, crossed in zip((flags, flags[::-1, ::-1]), pads, open_rows, strict=True):
        side[:, : (pad + across) * bool(pad)] = side[: down * crossed] = True
    return flags


def _cooling(
    misfits: Misfits, margins: np.ndarray, continued: Continued, rows: int
) -> tuple[Cooling, dict[Reason, np.ndarray]]:
    """Tell flaws from the misfit at open ends, and flag the padded image's pixels in doubt."""
    cells, flaws = misfits.cells, []
    outer, disturbed = cells.of_pixels(margins), np.zeros(cells.shape, bool)
    # The misfit of an open end peaks in its margin, or at the very end if it went unnoticed.
    neighbours = np.ones([3 if count > 1 else 1 for count in cells.shape])
    inner = ndimage.binary_erosion(~outer, neighbours)
    for halo in misfits.halos():
        if not inner.flat[np.argmax(misfits.values * halo)]:
            margins = margins | cells.on_pixels(halo)
        else:
            disturbed |= halo
            flaws += misfits.flaws_in(halo & ~outer)
    table = pd.DataFrame(flaws, columns=FLAW_COLUMNS, dtype=float)
    if cells.pixels[0] == 1:
        table["bottom_mm"] = rows * cells.plate.pixel_mm
    misfit = cells.on_pixels(np.where(misfits.judged, misfits.values, np.nan))
    misfit = continued.cropped(np.where(margins, np.nan, misfit))
    pad_mm = continued.pads[0] * cells.plate.pixel_mm
    cooling = Cooling(misfit, misfits.limit, moved(table, -pad_mm, 0))
    doubts = {Reason.COOLING: disturbed, Reason.UNLIT: ~misfits.judged}
    return cooling, {Reason.MARGIN: margins} | {r: cells.on_pixels(f) for r, f in doubts.items()}
