"""The set-up keys that say how to read a recording, and which part of it to use."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, NonNegativeInt, model_validator

from proxfold.base.decimals import Decimal
from proxfold.base.settings import Settings
from proxfold.recordings.recording import Axis


def _ascending(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] >= span[1]:
        raise ValueError(f"expected [first, one past the last], got {list(span)}")
    return span


def _folded(value: Any) -> Any:
    """Ignore the letter case of a word, and spaces around it."""
    return value.strip().lower() if isinstance(value, str) else value


Span = Annotated[tuple[NonNegativeInt, NonNegativeInt], AfterValidator(_ascending)]


class Mask(Settings):
    """A rectangle of pixels to leave out, such as a marker line; an omitted span is whole."""

    rows: Span | None = None
    columns: Span | None = None

    def span(self, axis: Axis) -> tuple[int, int] | None:
        """Return the part of an axis that it covers, or None for all of it."""
        return getattr(self, f"{axis}s", None)

    @model_validator(mode="after")
    def _not_everything(self) -> Self:
        if self.rows is None and self.columns is None:
            raise ValueError("a mask needs rows, columns or both")
        return self


class Layout(Settings):
    """Spans are ``[first, one past the last]``, counted from 0 in the stored image.

    Attributes:
        axes: The order of the input's axes. Those that files and folders supply may be left out.
        variable: The array to read from a MATLAB, HDF5 or ``.npz`` file.
        decimal: The decimal mark of text files, needed only if all their numbers are like 1,234.
        frames: The frames to use of each shot.
        rows: With ``columns``, the region of interest.
        stripes: Their direction in the image. Pixels are averaged along it.
        masks: Rectangles to leave out.
        saturation: The value at which the camera clips; found from the data if omitted.
    """

    axes: tuple[Annotated[Axis, BeforeValidator(_folded)], ...]
    variable: str | None = None
    decimal: Annotated[Decimal | None, BeforeValidator(_folded)] = None
    frames: Span | None = None
    rows: Span | None = None
    columns: Span | None = None
    stripes: Annotated[Literal["vertical", "horizontal"], BeforeValidator(_folded)] = "vertical"
    masks: tuple[Mask, ...] = ()
    saturation: float | None = None

    @property
    def across(self) -> Axis:
        """The axis that crosses the stripes, along which positions are measured."""
        return "column" if self.stripes == "vertical" else "row"

    @property
    def along(self) -> Axis:
        """The axis that follows the stripes."""
        return "row" if self.stripes == "vertical" else "column"

    def span(self, axis: Axis) -> tuple[int, int] | None:
        """Return the part of an axis to use, or None for all of it."""
        return getattr(self, f"{axis}s", None)

    def origin(self, axis: Axis) -> int:
        """Return the first index in use on an axis."""
        return (self.span(axis) or (0,))[0]

    def covered(self, mask: Mask) -> tuple[slice, ...]:
        """Return a mask's index into the region of interest, along and across the stripes."""
        index = []
        for axis in (self.along, self.across):
            edges = [max(edge - self.origin(axis), 0) for edge in mask.span(axis) or ()]
            index.append(slice(*edges) if edges else slice(None))
        return tuple(index)

    @model_validator(mode="after")
    def _axes_fit(self) -> Self:
        if len(set(self.axes)) < len(self.axes):
            raise ValueError(f"axes names an axis twice: [{', '.join(self.axes)}]")
        if self.across not in self.axes:
            raise ValueError(f"axes needs {self.across} for {self.stripes} stripes")
        for axis in ("frame", self.along):
            masked = any(mask.span(axis) for mask in self.masks)
            if axis not in self.axes and (self.span(axis) or masked):
                raise ValueError(f"{axis}s is given, but axes has no {axis}")
        return self
