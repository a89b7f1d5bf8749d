"""Simulated recordings whose set-up describes the light, though not quite as it was."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from proxfold.base.streams import stream
from proxfold.inspection.demonstration import FIVE_PAIRS, STEEL, Demonstration
from proxfold.photothermal.known_light.simulation.lamps import (
    LightErrors,
    on_pixels,
    projected_light,
    scanned_light,
)
from proxfold.photothermal.known_light.simulation.specimens import (
    BAR_MM,
    Disc,
    Pair,
    Scan,
    Square,
    specimen_scan,
)
from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.simulation.specimen import Specimen

_CLOSE_PAIRS = FIVE_PAIRS.changed({"gaps_mm": (0.15, 0.25, 0.35, 0.5, 1.0)})
_SQUARE = Square()
_SQUARE_PLATE = STEEL.changed({"pixel_mm": 0.1})
_SQUARE_CAMERA = Specimen(columns=_SQUARE.pixels, frames=64, frame_rate_hz=60)


@dataclass(frozen=True)
class ScanDemonstration(Demonstration):
    """The paper's scan over pairs of stripes that lie too close for the blind methods."""

    specimen: Specimen = _CLOSE_PAIRS

    def setup(self) -> dict[str, Any]:
        """Return the keys of the set-up file."""
        scan = self._scan
        light = {
            "width_mm": scan.width_mm,
            "offsets_mm": scan.offsets_mm.tolist(),
            "positions_mm": scan.positions_mm.tolist(),
            "lit": scan.lit.astype(int).tolist(),
        }
        return super().setup() | {"light": light}

    @cached_property
    def _scan(self) -> Scan:
        return specimen_scan(self.specimen, stream(self.seed, "specimen", 2))

    def _heat(self, rng: np.random.Generator) -> np.ndarray:
        scan, grid = self._scan, (self.specimen.columns, self.plate.pixel_mm)
        light = scanned_light(scan.centres_mm, scan.lit, scan.width_mm, LightErrors(), grid, rng)
        return on_pixels(light, 1) * self._absorption()


@dataclass(frozen=True)
class PatternDemonstration(Demonstration):
    """Discs and pairs of bars under a projector's patterns. ``specimen`` gives only the camera."""

    plate: Plate = _SQUARE_PLATE
    specimen: Specimen = _SQUARE_CAMERA
    rows: int = _SQUARE.pixels
    marker_mm: tuple[float, float] = (0, 0)
    square: Square = _SQUARE

    def setup(self) -> dict[str, Any]:
        """Return the keys of the set-up file."""
        cell_mm = self.square.cell_mm
        light = {"pictures": ".", "pixel_mm": cell_mm, "origin_mm": [-cell_mm, -cell_mm]}
        return super().setup() | {"title": "Discs and bars on steel", "light": light}

    @cached_property
    def _scene(self) -> tuple[list[Disc], list[Pair], np.ndarray]:
        rng, pixel_mm = stream(self.seed, "specimen", 2), self.plate.pixel_mm
        return *self.square.features(pixel_mm, rng), self.square.random_patterns(pixel_mm, rng)

    def _heat(self, rng: np.random.Generator) -> np.ndarray:
        (discs, pairs, patterns), square = self._scene, self.square
        grid = (square.pixels, self.plate.pixel_mm)
        light = projected_light(patterns, square.cell_mm, LightErrors(), grid, rng)
        return on_pixels(light * square.painted(discs, pairs, self.plate.pixel_mm), 2)

    def _write_beside(self, folder: Path) -> None:
        discs, pairs, patterns = self._scene
        for number, pattern in enumerate(patterns, 1):
            Image.fromarray(pattern).save(folder / f"pattern_{number}.png")
        sound, black = self.square.absorption
        rows = [("disc", *disc[:3], 0.0, disc.absorption / sound) for disc in discs]
        for x_mm, y_mm, _, gap_mm, solid in pairs:
            what, width_mm = "bar" if solid else "pair of bars", 2 * BAR_MM[0] + gap_mm
            rows.append((what, x_mm, y_mm, width_mm, 0 if solid else gap_mm, black / sound))
        names = ["feature", "x_mm", "y_mm", "width_mm", "gap_mm", "contrast"]
        pd.DataFrame(rows, columns=names).round(3).to_csv(folder / "features.csv", index=False)
