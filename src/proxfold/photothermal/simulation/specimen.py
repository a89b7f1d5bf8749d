"""The paper's experiment, simulated: pairs of black stripes under an array of laser lines."""

from typing import Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from proxfold.base.settings import Settings
from proxfold.photothermal.physics.heat import peak_frame
from proxfold.photothermal.physics.lines import light_of_lines
from proxfold.photothermal.physics.plate import Plate


class Marker(Settings):
    """A line drawn on the filmed face, which lowers the reading there by a share."""

    position_mm: NonNegativeFloat = 41.0
    width_mm: PositiveFloat = 0.3
    contrast: float = Field(default=0.1, ge=0, le=1)


class Specimen(Settings):
    """The stripes, the scan and the camera. The defaults are the paper's where it gives them.

    Attributes:
        pair_starts_mm: Left edge of each pair.
        gaps_mm: Between the two stripes of each pair. A gap of 0 makes one solid stripe.
        absorption: Of sound metal and of a stripe.
        lines: In the laser array, of which a random number, at least one, are on in a shot.
        positions: Of the array over each pair, ``shift_mm`` apart.
        jitter_mm: Standard deviation of the array's position.
        snr_db: White noise, in every frame, this far below the rms of the maximum thermograms.
    """

    columns: PositiveInt = 1280
    pair_starts_mm: tuple[NonNegativeFloat, ...] = (11.57, 23.725, 36.335, 50.83, 64.415)
    gaps_mm: tuple[NonNegativeFloat, ...] = (0.5, 1.0, 3.0, 2.0, 1.3)
    stripe_mm: PositiveFloat = 1.0
    absorption: tuple[NonNegativeFloat, PositiveFloat] = (0.15, 0.95)
    lines: PositiveInt = 12
    line_mm: PositiveFloat = 0.8
    line_pitch_mm: PositiveFloat = 1.2
    positions: PositiveInt = 3
    shift_mm: NonNegativeFloat = 0.4
    shots_per_position: PositiveInt = 10
    jitter_mm: NonNegativeFloat = 0.05
    frames: PositiveInt = 100
    frame_rate_hz: PositiveFloat = 100.0
    snr_db: float = 40.0
    marker: Marker | None = None

    @model_validator(mode="after")
    def _one_gap_for_each_pair(self) -> Self:
        if not self.gaps_mm or len(self.gaps_mm) != len(self.pair_starts_mm):
            raise ValueError("pair_starts_mm and gaps_mm need one entry for each pair")
        return self

    @property
    def pairs_mm(self) -> np.ndarray:
        """Edges with shape (pairs, 2 stripes, left and right)."""
        starts = np.array(self.pair_starts_mm)
        lefts = np.stack([starts, starts + self.stripe_mm + self.gaps_mm], axis=1)
        return np.stack([lefts, lefts + self.stripe_mm], axis=2)

    @property
    def times_s(self) -> np.ndarray:
        """The middle of each frame, from the start of the pulse."""
        return (np.arange(self.frames) + 0.5) / self.frame_rate_hz

    def peak_time_s(self, plate: Plate) -> float:
        """Return the time of the maximum thermogram."""
        return float(self.times_s[peak_frame(plate, self.columns, self.times_s)])


def coverage(edges_mm: np.ndarray, columns: int, pixel_mm: float) -> np.ndarray:
    """Return the share of each pixel that each interval covers: (..., 2) gives (..., columns)."""
    covered = np.clip(edges_mm[..., None] / pixel_mm - np.arange(columns), 0, 1)
    return covered[..., 1, :] - covered[..., 0, :]


def stripe_pattern(specimen: Specimen, pixel_mm: float) -> np.ndarray:
    """Return 1 on the stripes and 0 elsewhere, with shape (columns,)."""
    stripes = coverage(specimen.pairs_mm.reshape(-1, 2), specimen.columns, pixel_mm)
    return np.minimum(stripes.sum(axis=0), 1)


def scan_light(specimen: Specimen, pixel_mm: float, rng: np.random.Generator) -> np.ndarray:
    """Return each shot's light, (shots, columns), as the array moves from pair to pair."""
    shifts = (np.arange(specimen.positions) - (specimen.positions - 1) / 2) * specimen.shift_mm
    stops = specimen.pairs_mm.mean(axis=(1, 2))[:, None] + shifts
    centres = np.repeat(stops, specimen.shots_per_position)
    centres += rng.normal(0, specimen.jitter_mm, centres.shape)
    offsets = (np.arange(specimen.lines) - (specimen.lines - 1) / 2) * specimen.line_pitch_mm
    edges = (centres[:, None] + offsets)[..., None] + np.array([-0.5, 0.5]) * specimen.line_mm
    counts = rng.integers(1, specimen.lines, (len(centres), 1), endpoint=True)
    on = rng.permuted(np.arange(specimen.lines) < counts, axis=1)
    return light_of_lines(np.nonzero(on)[0], edges[on] / pixel_mm, (len(centres), specimen.columns))
