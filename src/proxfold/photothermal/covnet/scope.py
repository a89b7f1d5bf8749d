"""Whether a measurement lies in the range that a model was trained on."""

from typing import Any, NamedTuple, Self

import numpy as np

from proxfold.photothermal.covnet.moments import CELLS_PER_MODE, cells_across
from proxfold.photothermal.covnet.recipe import Conditions
from proxfold.photothermal.measurement import MAX_SHOTS, Measurement
from proxfold.photothermal.physics.plate import Plate

# A set-up that lies on a limit must not be refused for the rounding of its numbers.
_SLACK = 1.02

MIN_CONTRAST = 1.3
"""Training has too few stripes below this to tell whether one reaches it."""

TRAINABLE = Conditions(
    pixel=0.5, width=(3, 10**6), shots=(8, MAX_SHOTS), snr_db=(15, 90), stripe=(0.1, 5)
)
"""The limits of any model, which the network's cells and its band of modes set."""


class Regime(NamedTuple):
    """What a model's fitness for a recording depends on, in the units of ``Conditions``."""

    plate: Plate
    columns: int
    shots: int
    snr_db: float
    times_s: tuple[float, ...]
    delay: float

    @classmethod
    def of(cls, measurement: Measurement) -> Self:
        """Describe a measurement."""
        plate, (shots, columns) = measurement.plate, measurement.modes.shape
        width = measurement.width
        band = measurement.modes[:, : cells_across(width) // CELLS_PER_MODE] / measurement.noise
        energy = max(np.sum(band**2) - band.size, 1e-3) / shots
        snr_db = float(10 * np.log10(energy / width))
        delay = delay_of(measurement.gains, width)
        return cls(plate, columns, shots, snr_db, measurement.times_s, delay)

    @property
    def pixel(self) -> float:
        """In thicknesses."""
        return self.plate.pixel_mm / self.plate.spread_mm

    @property
    def width(self) -> float:
        """In thicknesses."""
        return self.columns * self.pixel

    @property
    def pulse(self) -> float:
        """In crossing times."""
        return self.plate.pulse_s / self.plate.crossing_s

    def objections(self, conditions: Conditions, slack: float = _SLACK) -> list[str]:
        """Name each way in which this lies outside the conditions."""
        limits = [
            ("the pixel", self.pixel, (0, conditions.pixel), " thicknesses"),
            ("the width", self.width, (conditions.width[0], np.inf), " thicknesses"),
            ("the pulse", self.pulse, (0, conditions.pulse[1]), " L²/α"),
            ("the number of shots", self.shots, (conditions.shots[0], np.inf), ""),
            ("the signal-to-noise ratio", self.snr_db, (conditions.snr_db[0], np.inf), " dB"),
            ("the heat's time to spread", self.delay, conditions.delay, " L²/α"),
            ("biot", self.plate.biot, (0, conditions.biot), ""),
        ]
        found = [
            f"{name} is {value:.4g}{unit}, "
            + (f"below {low:.3g}" if value < low else f"above {high:.4g}")
            for name, value, (low, high), unit in limits
            if not low / slack <= value <= high * slack
        ]
        if self.plate.geometry not in conditions.geometries:
            found.append(f"the geometry is {self.plate.geometry}")
        return found

    def remedy(self) -> str:
        """Say how to get a model for this, or why there can be none."""
        own: dict[str, Any] = {"pulse": (0, np.inf), "delay": (0, np.inf), "biot": np.inf}
        if beyond := self.objections(TRAINABLE.model_copy(update=own), slack=1):
            return f"no model can be trained for it either, since {' and '.join(beyond)}"
        return f"make a model with `{self.training_command()}` and pass it as --model"

    def training_command(self) -> str:
        """Return the command that makes a model for this."""
        video = f" --duration-s {max(self.times_s):.3g}" if len(self.times_s) > 1 else ""
        return (
            f"proxfold train --setup FILE --columns {self.columns} --shots {self.shots} "
            f"--snr-db {self.snr_db:.0f}{video} --out model.npz"
        )


def delay_of(gains: np.ndarray, width: float) -> float:
    """Return the time after an instant flash that would blur as much, in crossing times."""
    numbers = np.pi * np.arange(len(gains)) / width
    probe = min(3.0, numbers[-1])
    loss = -np.interp(probe, numbers, np.log(np.maximum(gains, 1e-300)))
    return float(max(loss / probe**2, Conditions().delay[0]))
