"""Names the two directions of the plots as they run in the camera's image."""

from dataclasses import dataclass

from proxfold.inspection.setup import Setup


@dataclass(frozen=True)
class Orientation:
    """Plots always run across the stripes, so horizontal stripes are shown turned.

    Attributes:
        across: The image's edges at the start and the end of the position axis.
        along: The same for the other axis.
        size: The name of a length across the stripes.
        turned: Whether the image is shown turned anticlockwise by a right angle.
    """

    across: tuple[str, str]
    along: tuple[str, str]
    size: str
    turned: bool

    @classmethod
    def of(cls, setup: Setup) -> Orientation:
        """Return the orientation of a set-up's stripes."""
        if setup.stripes == "vertical":
            return cls(("left", "right"), ("top", "bottom"), "width", turned=False)
        return cls(("top", "bottom"), ("left", "right"), "height", turned=True)

    @property
    def x_title(self) -> str:
        """Of the position axis."""
        return f"From the {self.across[0]} edge of the image (mm)"

    @property
    def y_title(self) -> str:
        """Of a map's other axis."""
        return f"From {self.along[0]} (mm)"

    def y_range(self, first: float, last: float) -> list[float]:
        """Return the values at the bottom and the top of a map, so that it is no mirror image."""
        return [first, last] if self.turned else [last, first]
