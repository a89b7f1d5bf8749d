"""The recipe that adapts the shipped model to one set-up."""

from typing import Any, Self

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from proxfold.base.settings import Settings
from proxfold.photothermal.covnet.recipe import Conditions, PlateRecipe, Shape, Span
from proxfold.photothermal.covnet.scope import TRAINABLE, delay_of
from proxfold.photothermal.covnet.shipped import SHIPPED_RECIPE
from proxfold.photothermal.measurement import MAX_COLUMNS, MAX_SHOTS, MIN_COLUMNS
from proxfold.photothermal.physics.heat import blur_gains, mode_gains
from proxfold.photothermal.physics.plate import Plate

_WINDOW = 12
_FINE_PIXEL = 1 / 15
_MOST_FRAMES = 200


class Specialisation(Settings):
    """A set-up to train for. What is left out keeps the shipped model's range.

    Attributes:
        time_s: Of the one thermogram. For video, give ``frame_rate_hz`` instead.
        duration_s: Of video, from the start of the pulse.
        snr_db: As in ``Conditions``.
        stripe_mm: The narrowest and the widest stripe.
    """

    plate: Plate
    time_s: PositiveFloat | None = None
    frame_rate_hz: PositiveFloat | None = None
    duration_s: PositiveFloat | None = None
    columns: int | None = Field(default=None, ge=MIN_COLUMNS, le=MAX_COLUMNS)
    shots: int | None = Field(default=None, ge=TRAINABLE.shots[0], le=MAX_SHOTS)
    snr_db: float | None = Field(default=None, ge=TRAINABLE.snr_db[0])
    stripe_mm: Span | None = None
    steps: PositiveInt = 1000
    seed: NonNegativeInt = 1

    @model_validator(mode="after")
    def _can_be_learned(self) -> Self:
        plate = self.plate
        if (self.time_s is None) == (self.frame_rate_hz is None):
            raise ValueError("give either time_s or frame_rate_hz")
        if self.time_s and self.duration_s:
            raise ValueError("duration_s has no meaning for one thermogram per shot")
        sizes = [("the pixel", plate.pixel_mm, (0.0, TRAINABLE.pixel))]
        sizes += (
            [("the width", self.columns * plate.pixel_mm, TRAINABLE.width)] if self.columns else []
        )
        sizes += [("a stripe", size, TRAINABLE.stripe) for size in self.stripe_mm or ()]
        for name, size_mm, (low, high) in sizes:
            if not low <= size_mm / plate.spread_mm <= high:
                raise ValueError(
                    f"{name} is {size_mm / plate.spread_mm:.3g} thicknesses; a model can be "
                    f"trained for {low:g} to {high:g}"
                )
        if mode_gains(plate, 1, self.times_s).max() < 1e-4 * plate.pulse_s / plate.thickness_mm:
            raise ValueError(f"no heat reaches the filmed face by {self.times_s.max():g} s")
        return self

    @property
    def times_s(self) -> np.ndarray:
        """The frames, thinned out if there are very many."""
        if self.frame_rate_hz is None:
            return np.array([self.time_s])
        end = self.duration_s or self.plate.pulse_s + 2 * self.plate.crossing_s
        frames = int(np.clip(round(end * self.frame_rate_hz), 1, _MOST_FRAMES))
        return (np.arange(frames) + 0.5) * end / frames

    def recipe(self, shape: Shape) -> PlateRecipe:
        """Return the training that goes on from a model of this shape."""
        conditions = self._conditions()
        window = max(min(_WINDOW, conditions.width[1]), 3 * conditions.stripe[1])
        changes = {"steps": self.steps, "learning_rate": 0.001, "width": window}
        phase = SHIPPED_RECIPE.phases[-1].changed(changes)
        cameras = min(self.steps, 100)
        return PlateRecipe(
            conditions=conditions, shape=shape, phases=(phase,), seed=self.seed, cameras=cameras
        )

    def _conditions(self) -> Conditions:
        plate, general = self.plate, Conditions()
        pixel, probed = plate.pixel_mm / plate.spread_mm, 64
        # Only a wide plate has modes near the one that the delay is read at.
        wide = plate.model_copy(update={"pixel_mm": plate.spread_mm / 2})
        delay = delay_of(blur_gains(wide, probed, self.times_s), probed / 2)
        # Frames long after the heat has evened out would crowd out those that show detail.
        times = self.times_s / plate.crossing_s
        last = max(plate.pulse_s / plate.crossing_s + 3, times[0])
        changes: dict[str, Any] = {
            "geometries": [plate.geometry],
            "pixel": max(pixel, _FINE_PIXEL),
            "finest_pixel": pixel,
            "pulse": _around(plate.pulse_s / plate.crossing_s, 1.1),
            "frames": times[times <= last].tolist(),
            # Taking a drift out of video sharpens its gains.
            "delay": (general.delay[0] if len(times) > 1 else delay / 1.3, 1.3 * delay + 0.02),
            "biot": max(plate.biot, general.biot),
        }
        if self.columns:
            changes["width"] = _around(min(self.columns * pixel, general.width[1]), 1.3)
        if self.shots:
            changes["shots"] = _around(self.shots, 1.5)
        if self.snr_db:
            cleanest = min(self.snr_db + 10, general.snr_db[1])
            changes["snr_db"] = (cleanest - 20, cleanest)
        if self.stripe_mm:
            changes["stripe"] = [size / plate.spread_mm for size in self.stripe_mm]
        return general.changed(changes)


def _around(value: float, factor: float) -> tuple[float, float]:
    return value / factor, value * factor
