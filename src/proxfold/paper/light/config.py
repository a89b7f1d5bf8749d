"""The ``light`` section of the configuration."""

from typing import Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from proxfold.base.settings import Settings
from proxfold.base.streams import Stream
from proxfold.photothermal.known_light.simulation.lamps import LightErrors
from proxfold.photothermal.known_light.simulation.specimens import Square
from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.simulation.specimen import Specimen


class LightConfig(Settings):
    """``docs/light.md`` explains each key."""

    plates: PositiveInt
    sound_plates: PositiveInt
    squares: PositiveInt
    gaps_mm: tuple[PositiveFloat, ...] = Field(default=(0.1, 0.15, 0.25, 0.35, 0.5), min_length=1)
    absorptions: tuple[PositiveFloat, ...] = (0.05, 0.3, 0.5, 0.7, 0.95)
    errors: LightErrors = LightErrors()
    square: Square = Square()
    square_pixel_mm: PositiveFloat = 0.1

    @model_validator(mode="after")
    def _a_place_for_each_absorption(self) -> Self:
        if not 0 < len(self.absorptions) <= len(self.gaps_mm):
            raise ValueError("absorptions needs at least one entry, and no more than gaps_mm has")
        return self


class Study(Settings):
    """What a job needs: the section, and the paper's plate and specimen."""

    config: LightConfig
    plate: Plate
    specimen: Specimen
    seed: NonNegativeInt
    stream: Stream = "test"
