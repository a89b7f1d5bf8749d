"""The ``images`` section of the configuration."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from proxfold.base.settings import Settings
from proxfold.compressive.methods import DEFAULTS, Spl
from proxfold.compressive.schedules import DenoiserTraining, LefistaTraining, Rate
from proxfold.compressive.sensing.blocks import MAX_BLOCK

MULTISCALE = "ms_bcs_spl_dwt"
METHODS = {name: DEFAULTS[name] for name in DEFAULTS if name != "auto"}
METHODS[MULTISCALE] = Spl(iterations=20)
"""The library's methods without the choice among them, and one that measures in its own way."""

Options = dict[str, Any]
Side = Annotated[int, Field(ge=32)]

_SPL = {"start": "adjoint", "iterations": 200, "strength": 20}
AS_PUBLISHED: dict[str, Options] = {
    "sara": {"start": "adjoint", "rounds": 10, "iterations": 200, "levels": 2}
    | {"floor": 1e-3, "tolerance": 1e-3},
    "bcs_spl_dwt": _SPL,
    "bcs_spl_ddwt": _SPL | {"strength": 25},
    MULTISCALE: _SPL,
}
"""The baselines with their authors' start, λ and iterations; SARA has the poster's wavelets."""

LEVELLING = LefistaTraining(steps=400, shallow_steps=400, patience=10, batch=16)
"""Trains each network until its validation loss levels off."""


class ShippedModels(Settings):
    """How ``snakemake models`` trains the package's models, whatever the preset."""

    lefista: LefistaTraining = LEVELLING
    ampnet: DenoiserTraining = DenoiserTraining(steps=18_000, rounds=3, scenes=2000)


class ImagesConfig(Settings):
    """The ``images`` section. docs/lefista.md describes each key."""

    rates: Annotated[tuple[Annotated[Rate, Field(ge=0.02, lt=1)], ...], Field(min_length=1)] = (
        0.1,
        0.3,
        0.5,
    )
    figure_rate: Rate = 0.3
    layers: Annotated[tuple[PositiveInt, ...], Field(min_length=1)] = (30, 40, 50)
    block: Annotated[int, Field(ge=16, le=MAX_BLOCK, multiple_of=16)] = 64
    crop: Side | None = None
    validation_crop: Side = 256
    classic: bool = False
    classic_folder: Path | None = None
    real_cameras: bool = False
    real_folder: Path | None = None
    photographs: Path | None = None
    max_photographs: PositiveInt = 1200
    lefista: LefistaTraining | Literal["shipped"] = "shipped"
    ampnet: DenoiserTraining | Literal["shipped"] = "shipped"
    options: dict[str, Options] = {}  # noqa: RUF012 (pydantic copies defaults)
    as_published: dict[str, Options] = AS_PUBLISHED
    tuning: dict[str, list[Options]] = {}  # noqa: RUF012
    efforts: dict[str, list[Options]] = {}  # noqa: RUF012
    models: ShippedModels = ShippedModels()

    def settings_of(self, method: str, changes: Options | None = None) -> Options:
        """Return all of a method's settings, validated."""
        if method not in METHODS:
            raise ValueError(f"unknown method {method!r} (known: {', '.join(METHODS)})")
        depth = {"layers": max(self.layers)} if method == "lefista" else {}
        values = depth | self.options.get(method, {}) | (changes or {})
        return METHODS[method].changed(values).model_dump()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.figure_rate not in self.rates:
            raise ValueError(f"figure_rate {self.figure_rate} is not among the rates")
        if self.real_cameras and not self.classic:
            raise ValueError("real_cameras needs classic, since one camera looked at Set11")
        trained = self.models.lefista if self.lefista == "shipped" else self.lefista
        if trained.block != self.block:
            raise ValueError(f"block is {self.block}, but lefista is trained for {trained.block}")
        if self.photographs and self.lefista == self.ampnet == "shipped":
            raise ValueError("photographs is set, but nothing is trained; set lefista or ampnet")
        for method in self.options:
            self.settings_of(method)
        for method, options in self.as_published.items():
            self.settings_of(method, options)
        for method, changes in (*self.tuning.items(), *self.efforts.items()):
            for change in changes:
                self.settings_of(method, change)
        return self
