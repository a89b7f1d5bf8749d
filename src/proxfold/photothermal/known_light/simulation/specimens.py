"""The paper's scan over pairs of stripes, and a square with discs and pairs of bars."""

from typing import NamedTuple

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings
from proxfold.photothermal.known_light.illumination import Illumination
from proxfold.photothermal.known_light.simulation.lamps import FINE
from proxfold.photothermal.simulation.specimen import Specimen

BAR_MM = (1.0, 3.0)
"""The width and the length of a bar."""


class Scan(NamedTuple):
    """The nominal places of an array of lines: (shots,), (lines,), and which are on."""

    positions_mm: np.ndarray
    offsets_mm: np.ndarray
    lit: np.ndarray
    width_mm: float

    @property
    def centres_mm(self) -> np.ndarray:
        """(shots, lines)."""
        return self.positions_mm[:, None] + self.offsets_mm

    def illumination(self, columns: int, pixel_mm: float) -> Illumination:
        """Return what the method is told."""
        centres, width = self.centres_mm / pixel_mm, self.width_mm / pixel_mm
        return Illumination.of_lines(centres, self.lit.astype(float), width, "flat", columns)


def specimen_scan(specimen: Specimen, rng: np.random.Generator) -> Scan:
    """Return the specimen's scan, with each pair at a random place between the array's lines."""
    shifts = (np.arange(specimen.positions) - (specimen.positions - 1) / 2) * specimen.shift_mm
    middles = specimen.pairs_mm.mean(axis=(1, 2))
    middles += specimen.line_pitch_mm * rng.uniform(-0.5, 0.5, len(middles))
    positions = np.repeat((middles[:, None] + shifts).round(3), specimen.shots_per_position)
    offsets = (np.arange(specimen.lines) - (specimen.lines - 1) / 2) * specimen.line_pitch_mm
    counts = rng.integers(1, specimen.lines, (len(positions), 1), endpoint=True)
    lit = rng.permuted(np.arange(specimen.lines) < counts, axis=1)
    return Scan(positions, offsets.round(3), lit, specimen.line_mm)


class Disc(NamedTuple):
    """A round spot."""

    x_mm: float
    y_mm: float
    diameter_mm: float
    absorption: float


class Pair(NamedTuple):
    """Two parallel bars about a centre, or one that is as wide as they and their gap.

    Attributes:
        angle: From the x axis to the direction across the bars, in radians.
    """

    x_mm: float
    y_mm: float
    angle: float
    gap_mm: float
    solid: bool


class Square(Settings):
    """A square plate under a projector's random patterns, with a row of discs and a grid of bars.

    Attributes:
        pixels: Along each side.
        cell_mm: Of a pattern. Each is on with probability ½, and all patterns share one grid.
        absorption: Of sound metal, and of the bars.
        discs: The diameter in mm and the absorption of each.
        gaps_mm: Of the pairs of bars.
        solid_gaps_mm: Of the pairs that are filled in, to show false splits.
    """

    pixels: PositiveInt = 192
    patterns: PositiveInt = 40
    cell_mm: PositiveFloat = 0.8
    absorption: tuple[PositiveFloat, PositiveFloat] = (0.15, 0.95)
    discs: tuple[tuple[PositiveFloat, NonNegativeFloat], ...] = (
        *((diameter, 0.95) for diameter in (0.2, 0.3, 0.4, 0.5)),
        (1.5, 0.05),
        (1.5, 0.3),
    )
    gaps_mm: tuple[PositiveFloat, ...] = (0.15, 0.25, 0.35, 0.5)
    solid_gaps_mm: tuple[PositiveFloat, ...] = Field(default=(0.25, 0.5), max_length=6)

    def features(self, pixel_mm: float, rng: np.random.Generator) -> tuple[list[Disc], list[Pair]]:
        """Shuffle the discs and the pairs over their places, and move and turn each at random."""
        side_mm = self.pixels * pixel_mm
        gaps = [(gap, False) for gap in self.gaps_mm] + [(gap, True) for gap in self.solid_gaps_mm]

        def scattered(xs: np.ndarray, ys: list[float], count: int) -> list[list[float]]:
            places = side_mm * np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
            moves = self.cell_mm * rng.uniform(-0.5, 0.5, (count, 2))
            return list((rng.permutation(places)[:count] + moves).tolist())

        spots = scattered(np.linspace(0.15, 0.85, len(self.discs)), [0.17], len(self.discs))
        centres = scattered(np.linspace(0.22, 0.78, -(-len(gaps) // 2)), [0.45, 0.76], len(gaps))
        discs = [Disc(x, y, *disc) for (x, y), disc in zip(spots, self.discs, strict=True)]
        pairs = zip(centres, gaps, strict=True)
        return discs, [Pair(x, y, rng.uniform(0, np.pi), *gap) for (x, y), gap in pairs]

    def painted(self, discs: list[Disc], pairs: list[Pair], pixel_mm: float) -> np.ndarray:
        """Return the absorption on the fine grid."""
        y, x = np.ix_(
            *[(np.arange(FINE * self.pixels, dtype=np.float32) + 0.5) * pixel_mm / FINE] * 2
        )
        absorption = np.full((y.size, x.size), self.absorption[0], np.float32)
        for disc in discs:
            inside = (x - disc.x_mm) ** 2 + (y - disc.y_mm) ** 2 < (disc.diameter_mm / 2) ** 2
            absorption[inside] = disc.absorption
        for pair in pairs:
            cos, sin = np.cos(pair.angle), np.sin(pair.angle)
            across = np.abs(cos * (x - pair.x_mm) + sin * (y - pair.y_mm)) - pair.gap_mm / 2
            along = np.abs(cos * (y - pair.y_mm) - sin * (x - pair.x_mm))
            inside = (across < BAR_MM[0]) & (along < BAR_MM[1] / 2) & ((across > 0) | pair.solid)
            absorption[inside] = self.absorption[1]
        return absorption

    def random_patterns(self, pixel_mm: float, rng: np.random.Generator) -> np.ndarray:
        """Return (patterns, cells, cells), reaching a cell beyond the plate on each side."""
        cells = int(np.ceil(self.pixels * pixel_mm / self.cell_mm - 1e-9)) + 2
        return rng.random((self.patterns, cells, cells)) < 0.5

    def illumination(self, patterns: np.ndarray, pixel_mm: float) -> Illumination:
        """Return what the method is told."""
        cells = ((np.arange(self.pixels) + 0.5) * pixel_mm / self.cell_mm).astype(int) + 1
        return Illumination(patterns[:, cells[:, None], cells].astype(np.float32))
