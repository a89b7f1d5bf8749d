"""Runs the simulated experiment: lights a specimen, solves for its heat, and films it."""

import numpy as np
from numpy.typing import ArrayLike

from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.simulation.simulator import HeatSolver
from proxfold.photothermal.simulation.specimen import Specimen, coverage, scan_light, stripe_pattern


def film_specimen(
    specimen: Specimen, plate: Plate, rng: np.random.Generator, times_s: ArrayLike | None = None
) -> np.ndarray:
    """Return noisy video, (shots, frames, columns), of all frames or only at the given times."""
    sound, black = specimen.absorption
    absorption = sound + (black - sound) * stripe_pattern(specimen, plate.pixel_mm)
    heat = scan_light(specimen, plate.pixel_mm, rng) * absorption
    shape = (specimen.columns,)
    peak = HeatSolver(plate, shape, specimen.peak_time_s(plate)).film(heat)
    video = HeatSolver(plate, shape, specimen.times_s if times_s is None else times_s).film(heat)
    if marker := specimen.marker:
        edges = marker.position_mm + np.array([-0.5, 0.5]) * marker.width_mm
        video *= 1 - marker.contrast * coverage(edges, specimen.columns, plate.pixel_mm)
    noise = np.sqrt(np.mean(peak**2)) * np.float32(10 ** (-specimen.snr_db / 20))
    return video + noise * rng.standard_normal(video.shape, np.float32)
