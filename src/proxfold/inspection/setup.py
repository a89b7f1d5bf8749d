"""The set-up file: the plate, and how the input is laid out."""

from pathlib import Path
from typing import Literal, Self

from pydantic import PositiveFloat, model_validator

from proxfold.base.settings import read_yaml
from proxfold.photothermal.plate import Plate


class Setup(Plate):
    """A plate, with the input's axes and the thermograms' time from the start of the pulse."""

    axes: tuple[Literal["shot", "column"], ...]
    time_s: PositiveFloat

    @model_validator(mode="after")
    def _each_axis_once(self) -> Self:
        if sorted(self.axes) != ["column", "shot"]:
            raise ValueError("axes must name shot and column, once each")
        return self

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read and validate a set-up file."""
        return cls.parse(read_yaml(path), path)

    @property
    def plate(self) -> Plate:
        """The physical quantities alone."""
        return Plate(**self.model_dump(include=set(Plate.model_fields)))
