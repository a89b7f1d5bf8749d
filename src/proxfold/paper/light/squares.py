"""Scores the map, on square plates under a projector's patterns."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import ndimage

from proxfold.base.progress import Progress
from proxfold.base.streams import stream
from proxfold.paper.light.config import Study
from proxfold.paper.light.scores import PlateScore, calls_or_none, pooled
from proxfold.photothermal.known_light.area import fit_area
from proxfold.photothermal.known_light.area_modes import AreaMeasurement
from proxfold.photothermal.known_light.calls import Calls
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.simulation.camera import Camera
from proxfold.photothermal.known_light.simulation.lamps import on_pixels, projected_light
from proxfold.photothermal.known_light.simulation.specimens import BAR_MM, Disc, Pair

# A call finds a disc if its own centre lies this near, and it is at most that much larger.
_NEAR_MM, _LARGER_MM = 0.3, 1.0


class Filmed(NamedTuple):
    """One square plate. The heat lies on the fine grid, and the truth on the pixels."""

    discs: list[Disc]
    pairs: list[Pair]
    truth: np.ndarray
    heat: np.ndarray
    measurement: AreaMeasurement
    light: Illumination


class SquareStudy:
    """Films square plates with the specimen's frames and noise, and fits them."""

    def __init__(self, study: Study) -> None:
        self.config, self.plate, self.specimen = study.config, study.plate, study.specimen
        self._seed, self._stream = study.seed, study.stream

    def features(self) -> pd.DataFrame:
        """Return a row for each disc and each gap. A solid bar's ``share`` is of splits."""
        square, pixel_mm = self.config.square, self.config.square_pixel_mm
        found, scores, errors = [], [], []
        for plate in self.plates(self.config.squares):
            calls = calls_or_none(fit_area(plate.measurement, plate.light), pixel_mm)
            value = calls.absorption.value if calls else np.ones_like(plate.truth)
            discs = [_is_called(disc, calls, square.absorption[0]) for disc in plate.discs]
            found.append(discs + [_is_resolved(pair, value, pixel_mm) for pair in plate.pairs])
            scores.append(PlateScore.of(calls, plate.truth, pixel_mm))
            errors.append((np.sum((value - plate.truth) ** 2), np.sum(plate.truth**2)))
        rows = [("disc called", *disc) for disc in square.discs]
        rows += [("gap resolved", gap, square.absorption[1]) for gap in square.gaps_mm]
        rows += [("solid bar split", gap, square.absorption[1]) for gap in square.solid_gaps_mm]
        table = pd.DataFrame(rows, columns=["feature", "size_mm", "absorption"])
        nmse_db = 10 * np.log10(np.divide(*np.sum(errors, axis=0)))
        return table.assign(share=np.mean(found, 0), **pooled(scores), nmse_db=nmse_db).round(4)

    def sound(self) -> dict[str, Any]:
        """Score plates without any feature."""
        pixel_mm, scores = self.config.square_pixel_mm, []
        for plate in self.plates(self.config.squares, sound=True):
            calls = calls_or_none(fit_area(plate.measurement, plate.light), pixel_mm)
            scores.append(PlateScore.of(calls, plate.truth, pixel_mm))
        return pooled(scores)

    def plates(self, count: int, sound: bool = False) -> Iterator[Filmed]:
        """Yield the filmed plates."""
        square, errors, pixel_mm = (
            self.config.square,
            self.config.errors,
            self.config.square_pixel_mm,
        )
        plate, progress = self.plate.changed({"pixel_mm": pixel_mm}), Progress()
        times = self.specimen.times_s, self.specimen.peak_time_s(self.plate)
        camera = Camera(
            plate, (square.pixels,) * 2, *times, self.specimen.snr_db, errors.diffusivity
        )
        for index in range(count):
            rng = stream(self._seed, self._stream, 4 + sound, index)
            discs, pairs = ([], []) if sound else square.features(pixel_mm, rng)
            truth = square.painted(discs, pairs, pixel_mm) / square.absorption[0]
            patterns = square.random_patterns(pixel_mm, rng)
            heat = projected_light(patterns, square.cell_mm, errors, (square.pixels, pixel_mm), rng)
            heat *= truth
            light = square.illumination(patterns, pixel_mm)
            yield Filmed(discs, pairs, on_pixels(truth, 2), heat, camera.area(heat, rng), light)
            progress.report(f"square {index + 1} of {count}")


def _is_called(disc: Disc, calls: Calls | None, sound: float) -> bool:
    return any(
        (defect.absorbs == "more") == (disc.absorption > sound)
        and abs(defect.left_mm + defect.right_mm - 2 * disc.x_mm) < 2 * _NEAR_MM
        and abs(defect.top_mm + defect.bottom_mm - 2 * disc.y_mm) < 2 * _NEAR_MM
        and max(defect.width_mm, defect.bottom_mm - defect.top_mm) < disc.diameter_mm + _LARGER_MM
        for defect in (calls.defects if calls else ())
    )


def _is_resolved(pair: Pair, value: np.ndarray, pixel_mm: float) -> bool:
    """Tell whether the profile across the bars' middle two thirds dips to half the weaker peak."""
    across = np.linspace(-1, 1, 101)[:, None] * (BAR_MM[0] + pair.gap_mm / 2)
    along, (cos, sin) = (
        np.linspace(-1, 1, 21) * BAR_MM[1] / 3,
        (np.cos(pair.angle), np.sin(pair.angle)),
    )
    places = [pair.y_mm + sin * across + cos * along, pair.x_mm + cos * across - sin * along]
    profile = ndimage.map_coordinates(value, np.divide(places, pixel_mm) - 0.5, order=1).mean(
        axis=1
    )
    sides = np.sign(across[:, 0]) * (np.abs(across[:, 0]) > pair.gap_mm / 2)
    return bool(profile[sides == 0].min() <= min(profile[sides == s].max() for s in (-1, 1)) / 2)
