"""The physical quantities that fix the point spread function."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from proxfold.base.settings import Settings


def _lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


class Plate(Settings):
    """A plate with insulated edges, heated on its front face and filmed on either face.

    The bounds are wide for any real solid and camera, and catch values given in metres.

    Attributes:
        pixel_mm: Width of a pixel on the plate, dx.
        thickness_mm: L.
        diffusivity_mm2_s: α, through the plate.
        pulse_s: Length of the laser pulse, p.
        geometry: ``transmission`` films the rear face, ``reflection`` the heated one.
        biot: Heat loss at both faces, as transfer coefficient × thickness / conductivity.
        anisotropy: The diffusivity along the plate over that through it, as in a laminate.
    """

    pixel_mm: float = Field(ge=0.001, le=100)
    thickness_mm: float = Field(ge=0.02, le=1000)
    diffusivity_mm2_s: float = Field(ge=0.01, le=2000)
    pulse_s: float = Field(gt=0, le=1000)
    geometry: Annotated[Literal["transmission", "reflection"], BeforeValidator(_lowered)]
    biot: float = Field(default=0.0, ge=0, le=10)
    anisotropy: float = Field(default=1.0, ge=0.01, le=100)

    @property
    def crossing_s(self) -> float:
        """L² / α, the time scale on which heat crosses the plate."""
        return self.thickness_mm**2 / self.diffusivity_mm2_s

    @property
    def lateral_diffusivity_mm2_s(self) -> float:
        """The diffusivity along the plate."""
        return self.anisotropy * self.diffusivity_mm2_s

    @property
    def spread_mm(self) -> float:
        """How far heat spreads along the plate while it crosses it, which sets the blur.

        It is the thickness of the isotropic plate that blurs alike, and L itself for a metal.
        """
        return float(self.thickness_mm * self.anisotropy**0.5)
