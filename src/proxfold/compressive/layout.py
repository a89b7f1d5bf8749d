"""What was measured, and how: the header of a measurements file."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from proxfold.base.archive import Shapes
from proxfold.base.errors import InputError
from proxfold.base.settings import Settings
from proxfold.compressive.pictures import MAX_PIXELS, check_size
from proxfold.compressive.sensing.blocks import MAX_BLOCK, grid_of, sides
from proxfold.compressive.sensing.patterns import Family, Form

MAX_CHANNELS = 4096
MAX_VALUES = 4 * MAX_PIXELS

_MAX_PROFILE = 2**24
_Channels = Annotated[int, Field(ge=1, le=MAX_CHANNELS)]


class Layout(Settings):
    """What was measured, and how. Version 1 of the file has the first five, so the rest default.

    Attributes:
        shape: Of the image: height, width and, unless it is plain grey, channels.
        dtype: Of its pixels.
        block: The side of the masks, or their height and width.
        noise: The standard deviation of the noise on each stored value, or None if unknown.
        seed: Of the Gaussian matrix.
        offset: The constant in each stored value, or None if unknown.
        white: The user's value of white, by which y was divided, or None if unknown.
        simulated: ``sense`` made the values, so the pixels surely lie between black and white.
        patterns: The name of the masks, if they have one.
        form: In which those were shown.
        dpi: The image's resolution.
    """

    shape: tuple[PositiveInt, PositiveInt] | tuple[PositiveInt, PositiveInt, _Channels]
    dtype: Literal["uint8", "uint16", "float32"]
    block: PositiveInt | tuple[PositiveInt, PositiveInt]
    noise: Annotated[float, Field(ge=0, le=1e30)] | None
    seed: NonNegativeInt = 0
    offset: float | None = 0.0
    white: PositiveFloat | None = 1.0
    simulated: bool = True
    patterns: Family | None = None
    form: Form = "signed"
    dpi: tuple[PositiveFloat, PositiveFloat] | None = None

    @property
    def grid(self) -> tuple[int, int]:
        """The rows and columns of blocks."""
        return grid_of(self.shape, self.block)

    @property
    def channels(self) -> int:
        """Their number."""
        return math.prod(self.shape[2:])

    @classmethod
    def checked(cls, source: str | Path, /, **values: object) -> Self:
        """Validate values, and the size of the image in whole blocks."""
        layout = cls.parse(values, source)
        height, width = (n * side for n, side in zip(layout.grid, sides(layout.block), strict=True))
        check_size(height, width, source)
        if height * width * layout.channels > MAX_VALUES:
            raise InputError(
                f"{source}: {layout.channels} channels of {width} × {height} pixels are more than "
                f"the limit of {MAX_VALUES:,} values"
            )
        return layout


def check_declared(path: str | Path, header: dict[str, Any], shapes: Shapes) -> None:
    """Refuse a file whose arrays do not fit its header, before they are unpacked."""
    if not isinstance(header.get("layout"), dict) or "values" not in shapes:
        raise InputError(f"{path}: damaged measurements file, a part is missing")
    layout, shape = Layout.checked(path, **header["layout"]), shapes["values"]
    height, width = sides(layout.block)
    if len(shape) != 3 or shape[:2] != (layout.channels, math.prod(layout.grid)) or not shape[2]:
        raise InputError(f"{path}: values of shape {shape} do not fit the image")
    if layout.patterns:
        listed = shapes.get("indices", ())
        fits = len(listed) == 1 and listed[0] <= shape[2] <= 4 * listed[0] <= 64 * height * width
    elif "matrix" in shapes:
        fits = shapes["matrix"] == (shape[2], height * width)
    else:
        fits = height == width <= MAX_BLOCK and shape[2] <= height * width
    known = {"values", "profile", "indices" if layout.patterns else "matrix"}
    if not fits or set(shapes) - known or math.prod(shapes.get("profile", ())) > _MAX_PROFILE:
        raise InputError(f"{path}: damaged measurements file, the masks do not fit the values")
