"""Simulates a trial's plates by the thousand."""

from typing import Literal, NamedTuple

import numpy as np
from scipy import fft, ndimage

from proxfold.paper.covnet.trials import Trial
from proxfold.photothermal.measurement import Measurement
from proxfold.photothermal.simulation.simulator import HeatSolver
from proxfold.photothermal.simulation.specimen import coverage, scan_light

Kind = Literal["pairs", "solid", "sound"]


class Truth(NamedTuple):
    """What is on a plate.

    Attributes:
        pairs_mm: Edges of the pairs, or of those that solid stripes stand for, by rising gap.
        stripes_mm: Edges of the stripes that are there, (stripes, 2).
        light: Summed over the shots, (columns,).
        contrast: The stripes' absorption over that of sound metal.
    """

    pairs_mm: np.ndarray
    stripes_mm: np.ndarray
    light: np.ndarray
    contrast: float


class PlateSimulator:
    """The numerical heat solver and the matched filter, as one gain for each mode.

    Both are linear, and act on each mode alone, and the filter keeps noise white. So one film of a
    pattern that holds every mode gives what filming and filtering each plate's video would.
    """

    def __init__(self, trial: Trial) -> None:
        self.trial, specimen, told = trial, trial.specimen, trial.plate
        actual = told if trial.biot is None else told.changed({"biot": trial.biot})
        peak = [specimen.peak_time_s(actual)]
        times = peak if trial.frames == "peak" else specimen.times_s
        told = told.changed(
            {"diffusivity_mm2_s": told.diffusivity_mm2_s * trial.diffusivity_factor}
        )
        every_mode = fft.idct(np.ones((1, specimen.columns)), norm="ortho")
        at_peak, video = (
            HeatSolver(actual, (specimen.columns,), chosen).film(every_mode)
            for chosen in (peak, times)
        )
        self._peak_gains = fft.dct(at_peak[0, 0], norm="ortho")
        self._filtered = Measurement.of_video(video, told, times)

    def sample(self, kind: Kind, rng: np.random.Generator) -> tuple[Measurement, Truth]:
        """Film a plate, with its gaps in random order and off the pixel grid."""
        specimen, filtered = self.trial.specimen, self._filtered
        pixel_mm, places = filtered.plate.pixel_mm, len(specimen.gaps_mm)
        gaps = rng.permutation(specimen.gaps_mm)
        starts = specimen.pair_starts_mm + specimen.stripe_mm * rng.uniform(-0.5, 0.5, places)
        specimen = specimen.changed({"gaps_mm": gaps.tolist(), "pair_starts_mm": starts.tolist()})
        pairs = specimen.pairs_mm[np.argsort(gaps)]
        stripes = {
            "pairs": pairs.reshape(-1, 2),
            "solid": pairs[:, [0, 1], [0, 1]],
            "sound": np.empty((0, 2)),
        }[kind]
        sound, black = specimen.absorption
        covered = coverage(stripes, specimen.columns, pixel_mm).sum(axis=0)
        light = scan_light(specimen, pixel_mm, rng)
        if self.trial.line_pnz:
            centres = rng.random(light.shape) < self.trial.line_pnz
            light = 1.0 * ndimage.maximum_filter1d(centres, round(specimen.line_mm / pixel_mm))
        heat = fft.dct(light * (sound + (black - sound) * covered), norm="ortho")
        noise = np.sqrt(np.mean((heat * self._peak_gains) ** 2)) * 10 ** (-specimen.snr_db / 20)
        modes = heat * filtered.modes + noise * rng.standard_normal(heat.shape, np.float32)
        measurement = Measurement(filtered.plate, filtered.times_s, modes, filtered.gains)
        contrast = black / sound if sound else np.inf
        return measurement, Truth(pairs, stripes, light.sum(axis=0), contrast)
