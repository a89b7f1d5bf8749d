"""The fit with known light, from the filtered modes to the calls, on small and large plates."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.timing import side_by_side
from proxfold.inspection.demonstration import STEEL
from proxfold.paper.light.config import LightConfig, Study
from proxfold.paper.light.squares import SquareStudy
from proxfold.photothermal.known_light.area import fit_area
from proxfold.photothermal.known_light.calls import call_defects
from proxfold.photothermal.known_light.fit import Fit
from proxfold.photothermal.known_light.line import fit_line
from proxfold.photothermal.known_light.simulation.camera import Camera
from proxfold.photothermal.known_light.simulation.lamps import FINE, LightErrors, scanned_light
from proxfold.photothermal.known_light.simulation.specimens import Square, specimen_scan
from proxfold.photothermal.simulation.specimen import Specimen, stripe_pattern


def line(columns: int) -> Callable[[], Fit]:
    """Return the fit of a plate with a pair of stripes and 30 shots on every 256 columns."""
    starts = (11.57 + 13.2 * np.arange(columns // 256)).tolist()
    specimen = Specimen(columns=columns, pair_starts_mm=starts, gaps_mm=[0.5] * len(starts))
    rng, grid = np.random.default_rng(0), (columns, STEEL.pixel_mm)
    scan = specimen_scan(specimen, rng)
    heat = scanned_light(scan.centres_mm, scan.lit, scan.width_mm, LightErrors(), grid, rng)
    heat *= 0.15 + 0.8 * np.repeat(stripe_pattern(specimen, STEEL.pixel_mm), FINE)
    camera = Camera(STEEL, (columns,), specimen.times_s, specimen.peak_time_s(STEEL), 40, 0.02)
    return partial(fit_line, camera.line(heat, rng), scan.illumination(*grid))


def area(pixels: int) -> Callable[[], Fit]:
    """Return the fit of a square under 40 patterns."""
    config = LightConfig(plates=1, sound_plates=1, squares=1, square=Square(pixels=pixels))
    study = Study(
        config=config, plate=STEEL, specimen=Specimen(frames=50, frame_rate_hz=50), seed=0
    )
    plate = next(SquareStudy(study).plates(1))
    return partial(fit_area, plate.measurement, plate.light)


def main() -> None:
    """Time each size."""

    def called(fit: Callable[[], Fit], pixel_mm: float) -> None:
        assert call_defects(fit(), 1.5, pixel_mm).defects

    lines = {
        f"{columns} columns × {columns // 256 * 30} shots": partial(called, line(columns), 0.065)
        for columns in (1280, 12_347)
    }
    side_by_side("Along a line", lines, 1)
    areas = {f"{n} × {n} × 40 patterns": partial(called, area(n), 0.1) for n in (256, 512)}
    side_by_side("As a map", areas, 1)


if __name__ == "__main__":
    main()
