"""The ``covnet`` section of the configuration."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings
from proxfold.learning.schedule import Joint
from proxfold.paper.covnet.trials import Frames, Tuning
from proxfold.photothermal.covnet.recipe import Phase, PlateRecipe, Shape
from proxfold.photothermal.covnet.shipped import SHIPPED_RECIPE
from proxfold.photothermal.plate import Plate


class Case(Settings):
    """The network for one of the two photothermal problems."""

    layers: PositiveInt
    channels: PositiveInt = Shape().channels
    phases: tuple[Phase, ...] = Field(min_length=1)


class OtherPlate(Plate):
    """A plate on which the specimen is repeated, scaled by the thickness."""

    frame_rate_hz: PositiveFloat


class Rivals(Settings):
    """The methods that the shipped model is compared with.

    Attributes:
        lbista: The schedule of its networks. None leaves them out.
        lbista_snr_db: Of the scene that they are trained on.
    """

    plates: PositiveInt
    tuning: Tuning
    lbista: Joint | None
    lbista_snr_db: dict[Frames, float] = Field(default={"peak": 28, "all": 48})


_OTHER_PLATES: dict[str, OtherPlate | None] = {
    name: OtherPlate(
        thickness_mm=thickness,
        diffusivity_mm2_s=diffusivity,
        pixel_mm=pixel,
        pulse_s=pulse,
        frame_rate_hz=rate,
        geometry=geometry,
    )
    for name, thickness, diffusivity, pixel, pulse, rate, geometry in (
        ("stainless_steel", 1.5, 4, 0.04, 0.1, 100, "transmission"),
        ("aluminium", 5, 65, 0.125, 0.02, 200, "transmission"),
        ("front_face", 3, 16, 0.2, 0.25, 50, "reflection"),
    )
}


class CovnetConfig(Settings):
    """The covariance networks and the studies on plates. ``docs/covnet.md`` explains each key."""

    gaussian: Joint | None
    gaussian_layers: int = Field(default=12, ge=2)
    uniform: Case | None
    structured: Case | None
    shipped: PlateRecipe = SHIPPED_RECIPE
    frames: tuple[Frames, ...] = Field(default=("peak", "all"), min_length=1)
    gaps_mm: tuple[PositiveFloat, ...] = (0.25, 0.35, 0.5, 0.75, 1.0)
    plates: PositiveInt
    sound_plates: NonNegativeInt
    other_plates: dict[str, OtherPlate | None] = _OTHER_PLATES
    biot: PositiveFloat | None = 0.05
    rivals: Rivals
    decay_plates: PositiveInt
    decay_snr_db: tuple[float, ...] = Field(min_length=1)
    decay_diffusivity: tuple[PositiveFloat, ...] = Field(min_length=1)
