"""The ``covnet`` section of the configuration."""

from typing import Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings
from proxfold.learning.schedule import Joint
from proxfold.paper.covnet.trials import Frames, Tuning
from proxfold.photothermal.covnet.recipe import Phase, PlateRecipe, Shape
from proxfold.photothermal.covnet.shipped import SHIPPED_RECIPE
from proxfold.photothermal.physics.plate import Plate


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
        lbista_snr_db: Of the scene that they are trained on. The defaults did best on validation
            plates.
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

# Overrides of the trial on the paper's plate, towards each limit of the shipped model's range.
_CORNERS: dict[str, dict[str, Any]] = {
    "narrow_30_shots": {"specimen": {"columns": 462, "pair_starts_mm": [14], "gaps_mm": [1]}},
    "wide_1500_shots": {
        "plate": {"pixel_mm": 0.2},
        "specimen": {"columns": 900, "shots_per_position": 100},
    },
    "15_shots": {"specimen": {"shots_per_position": 1}},
    "coarse_pixels": {
        "plate": {"pixel_mm": 1},
        "specimen": {"columns": 84, "stripe_mm": 3, "gaps_mm": [0.75, 1, 1.5, 2, 3]},
    },
    "long_pulse": {"plate": {"pulse_s": 2}, "specimen": {"frame_rate_hz": 30}},
    "laminate": {"plate": {"thickness_mm": 1.5, "diffusivity_mm2_s": 4, "anisotropy": 4}},
    "random_lines": {"line_pnz": 0.01},
    "background_5": {"specimen": {"absorption": [0.05, 1]}},
    "background_30": {"specimen": {"absorption": [0.3, 1]}},
    "contrast_2": {"specimen": {"absorption": [0.45, 0.9]}},
    "dark_stripes": {"specimen": {"absorption": [0.95, 0.15]}},
    "solid_3_to_5_mm": {"specimen": {"gaps_mm": [1, 1.5, 2, 2.5, 3]}},
    "narrow_stripes": {"specimen": {"stripe_mm": 0.6}},
    "wide_stripes": {"specimen": {"stripe_mm": 2.5}},
    "loss_modelled": {"plate": {"biot": 0.05}},
    "loss_ignored": {"biot": 0.05},
}


class CovnetConfig(Settings):
    """The covariance networks and the studies on plates, with the keys of docs/covnet-method.md."""

    gaussian: Joint | None
    gaussian_layers: int = Field(default=12, ge=2)
    uniform: Case | None
    structured: Case | None
    shipped: PlateRecipe = SHIPPED_RECIPE
    frames: tuple[Frames, ...] = Field(default=("peak", "all"), min_length=1)
    gaps_mm: tuple[PositiveFloat, ...] = (0.25, 0.35, 0.5, 0.75, 1.0)
    plates: PositiveInt
    sound_plates: NonNegativeInt
    other_plates_each: PositiveInt = 50
    other_plates: dict[str, OtherPlate | None] = _OTHER_PLATES
    corners: dict[str, dict[str, Any]] = _CORNERS
    rivals: Rivals
    decay_plates: PositiveInt
    decay_snr_db: tuple[float, ...] = Field(min_length=1)
    decay_diffusivity: tuple[PositiveFloat, ...] = Field(min_length=1)
