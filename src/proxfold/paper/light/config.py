"""The ``light`` section of the configuration."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings
from proxfold.photothermal.known_light.simulation.lamps import LightErrors
from proxfold.photothermal.known_light.simulation.specimens import Square

Frames = Literal["peak", "all"]


class LightConfig(Settings):
    """``docs/light.md`` explains each key."""

    plates: PositiveInt
    sound_plates: PositiveInt
    squares: PositiveInt
    frames: tuple[Frames, ...] = Field(default=("peak", "all"), min_length=1)
    gaps_mm: tuple[PositiveFloat, ...] = (0.1, 0.15, 0.25, 0.35, 0.5)
    absorptions: tuple[PositiveFloat, ...] = (0.05, 0.3, 0.5, 0.7, 0.95)
    errors: LightErrors = LightErrors()
    square: Square = Square()
    square_pixel_mm: PositiveFloat = 0.1
