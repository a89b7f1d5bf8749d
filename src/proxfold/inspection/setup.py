"""The set-up file: the plate, the timing, and how the input is laid out."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, Field, PositiveFloat, model_validator

from proxfold.base.settings import read_yaml
from proxfold.inspection.light.description import Light
from proxfold.inspection.materials import DIFFUSIVITIES_MM2_S
from proxfold.photothermal.calls import DEFAULT_CONTRAST
from proxfold.photothermal.physics.plate import Plate
from proxfold.recordings.layout import Layout


class Setup(Plate, Layout):
    """A plate and a layout, with the timing of either video or one thermogram per shot.

    Attributes:
        material: Gives the diffusivity, where that is not stated.
        time_s: Of the thermograms, from the start of the pulse.
        ambient: What the thermograms would read without a pulse; 0 if they are rises.
        frame_rate_hz: Of video.
        pulse_start_s: From a video's first stored frame; found from the data if omitted.
        contrast: A defect absorbs at least this many times more, or less, than sound metal.
        light: Where each shot's light was meant to fall, if that is known.
        title: Of the report.
        simulated: Whether the report must say that the data are simulated.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    material: str | None = None
    time_s: PositiveFloat | None = None
    ambient: float | None = None
    frame_rate_hz: float | None = Field(default=None, ge=0.01, le=1e6)
    pulse_start_s: float | None = None
    contrast: float = Field(default=DEFAULT_CONTRAST, gt=1, le=100)
    light: Light | None = None
    title: str | None = Field(default=None, max_length=200)
    simulated: bool = False

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read and validate a set-up file."""
        setup = cls.parse(read_yaml(path), path)
        return setup.model_copy(update={"light": setup.light and setup.light.beside(path.parent)})

    @property
    def plate(self) -> Plate:
        """The physical quantities alone."""
        return Plate(**self.model_dump(include=set(Plate.model_fields)))

    @property
    def is_video(self) -> bool:
        """Whether each shot has a course in time."""
        return "frame" in self.axes

    @property
    def has_preset_diffusivity(self) -> bool:
        """Whether the diffusivity is only the material's typical one."""
        return self.diffusivity_mm2_s == DIFFUSIVITIES_MM2_S.get(self.material or "")

    @property
    def skipped_s(self) -> float:
        """The time from the first stored frame to the first one in use."""
        return self.origin("frame") / (self.frame_rate_hz or 1)

    @property
    def widest_gap(self) -> int:
        """The most pixels across the stripes that may be interpolated."""
        # The heated face shows far finer detail than the rear face.
        share = 1 / 3 if self.geometry == "transmission" else 1 / 12
        return max(int(share * self.spread_mm / self.pixel_mm), 2)

    @model_validator(mode="before")
    @classmethod
    def _with_material(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        values = {key: value for key, value in values.items() if value is not None}
        if "material" not in values:
            return values
        name = " ".join(str(values["material"]).lower().replace("_", " ").split())
        name = name.replace("aluminum", "aluminium")
        if name in DIFFUSIVITIES_MM2_S:
            return {"diffusivity_mm2_s": DIFFUSIVITIES_MM2_S[name], **values, "material": name}
        if "diffusivity_mm2_s" not in values:
            raise ValueError(
                f"material {name!r} has no preset; give diffusivity_mm2_s, or one of "
                f"{', '.join(DIFFUSIVITIES_MM2_S)}"
            )
        return values

    @model_validator(mode="after")
    def _timing_fits_axes(self) -> Self:
        needed, foreign = (
            ("frame_rate_hz", ("time_s", "ambient"))
            if self.is_video
            else ("time_s", ("frame_rate_hz", "pulse_start_s"))
        )
        kind = "video (axes has frame)" if self.is_video else "thermograms (axes has no frame)"
        if getattr(self, needed) is None:
            raise ValueError(f"{needed} is missing, which is needed for {kind}")
        for key in foreign:
            if getattr(self, key) is not None:
                raise ValueError(f"{key} has no meaning for {kind}; remove it")
        return self
