"""The set-up key ``light``: an array, a projector's pictures, or a scan of lines or spots."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from natsort import natsorted
from pydantic import BeforeValidator, Discriminator, Field, PositiveFloat, Tag, model_validator

from proxfold.base.settings import Settings

PICTURE_SUFFIXES = (".png", ".bmp", ".tif", ".tiff", ".jpg", ".jpeg", ".pgm")

# The keys that each form needs, and those that it may have. The first names the form.
_FORMS = (
    (("file",), ()),
    (("pictures", "pixel_mm"), ("origin_mm",)),
    (("positions_mm", "width_mm"), ("offsets_mm", "lit", "profile")),
)


def _kind_of_places(places: Any) -> str:
    nested = isinstance(places, list | tuple) and places and isinstance(places[0], list | tuple)
    return "pairs" if nested else "numbers"


Places = Annotated[
    Annotated[tuple[float, ...], Field(min_length=1), Tag("numbers")]
    | Annotated[tuple[tuple[float, float], ...], Tag("pairs")],
    Discriminator(_kind_of_places),
]


def _lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


class Light(Settings):
    """Where each shot's light was meant to fall. A bare path stands for ``file``.

    Lengths count from the corner of the stored image. A pair is (x, y): along a row, then down.

    Attributes:
        file: A ``.npy`` array on the camera's pixels, (shots, columns) or (shots, rows, columns).
        pictures: A folder with a projector's picture for each shot, in natural order.
        pixel_mm: Of those pictures, on the plate.
        origin_mm: Where their top left corner falls.
        positions_mm: Of a scan in each shot: a number for lines, or a pair for spots.
        width_mm: Of a line or spot, at half its height.
        offsets_mm: Of each line or spot of an array, from the position. Without it there is one.
        lit: For each shot, 1 or 0 for each line or spot, or its power. Without it all were on.
        profile: Across a line or spot.
    """

    file: Path | None = None
    pictures: Path | None = None
    pixel_mm: PositiveFloat | None = None
    origin_mm: tuple[float, float] = (0.0, 0.0)
    positions_mm: Places | None = None
    width_mm: PositiveFloat | None = None
    offsets_mm: Places | None = None
    lit: tuple[tuple[Annotated[float, Field(ge=0)], ...], ...] | None = None
    profile: Annotated[Literal["flat", "gaussian"], BeforeValidator(_lowered)] = "flat"

    @property
    def files(self) -> list[Path]:
        """The files that the light is read from."""
        if self.pictures and self.pictures.is_dir():
            visible = (path for path in self.pictures.iterdir() if not path.name.startswith("."))
            found = [path for path in visible if path.suffix.lower() in PICTURE_SUFFIXES]
            return natsorted(found, key=lambda path: path.name.lower())
        return [self.file] if self.file and self.file.is_file() else []

    def beside(self, folder: Path) -> Self:
        """Return a copy whose relative paths start from the set-up file's folder."""
        paths = {"file": self.file, "pictures": self.pictures}
        return self.model_copy(update={key: folder / path for key, path in paths.items() if path})

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, values: Any) -> Any:
        if isinstance(values, str | Path):
            return {"file": values}
        if isinstance(values, Mapping):
            return {key: value for key, value in values.items() if value is not None}
        if not isinstance(values, cls):
            raise ValueError("expected a .npy file, or keys that describe pictures or a scan")
        return values

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        given = set(self.model_dump(exclude_defaults=True))
        forms = [form for form in _FORMS if form[0][0] in given]
        if len(forms) != 1:
            raise ValueError("needs exactly one of file, pictures and positions_mm")
        ((needed, allowed),) = forms
        if missing := set(needed) - given:
            raise ValueError(f"{needed[0]} needs {missing.pop()}")
        if foreign := sorted(given - {*needed, *allowed}):
            raise ValueError(f"{foreign[0]} has no meaning beside {needed[0]}; remove it")
        return self

    @model_validator(mode="after")
    def _scan_is_whole(self) -> Self:
        positions, offsets = self.positions_mm, self.offsets_mm
        if positions and offsets and type(positions[0]) is not type(offsets[0]):
            raise ValueError("positions_mm and offsets_mm must both hold numbers, or both pairs")
        if positions and self.lit is not None:
            count = len(offsets) if offsets else 1
            if len(self.lit) != len(positions) or any(len(row) != count for row in self.lit):
                raise ValueError(
                    f"lit needs {len(positions)} rows, one for each position, of {count} values"
                )
        return self
