"""An entry of the ``sweeps`` section."""

import math
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from proxfold.base.settings import Settings

MAX_POINTS = 1000


class Sweep(Settings):
    """A target, run at every combination of some keys' values.

    Attributes:
        target: An experiment.
        over: The values of each key, which is written with dots: ``gaussian.snr_db``.
        table: The target's table that is collected from each point; by default its main one.
        value: The column that is drawn; by default the NMSE, the PSNR or the share resolved.
    """

    target: str
    over: dict[str, Annotated[tuple[Any, ...], Field(min_length=1)]] = Field(min_length=1)
    table: str | None = None
    value: str | None = None

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        for key in self.over:
            if key.partition(".")[0] in ("sweeps", "claims", "experiments", "figures"):
                raise ValueError(f"over: {key} changes no result")
            if inner := [other for other in self.over if other.startswith(f"{key}.")]:
                raise ValueError(f"over: {inner[0]} lies inside {key}; give only one of them")
        if (points := math.prod(map(len, self.over.values()))) > MAX_POINTS:
            raise ValueError(f"over: makes {points} points, and the limit is {MAX_POINTS}")
        return self
