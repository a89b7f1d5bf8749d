"""The workflow's whole configuration: a preset, overlaid by config.yaml and ``--config``."""

import functools
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeInt, field_validator

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings, merged, read_yaml
from proxfold.paper.covnet.config import CovnetConfig
from proxfold.paper.figure_settings import FiguresConfig
from proxfold.paper.gaussian.config import GaussianConfig
from proxfold.paper.images.config import ImagesConfig
from proxfold.paper.light.config import LightConfig
from proxfold.paper.names import Name
from proxfold.paper.photothermal.config import PhotothermalConfig
from proxfold.paper.problems.config import Problem
from proxfold.paper.recordings.config import RecordingsConfig
from proxfold.paper.repeats import Judged, Repeats
from proxfold.paper.sweeps.config import Sweep
from proxfold.paper.verdicts.config import VerdictsConfig


class Config(Settings):
    """One section for each experiment.

    Attributes:
        experiments: Those that ``snakemake`` runs and the joint tables hold; all if None.
    """

    preset: str
    seed: NonNegativeInt
    experiments: tuple[str, ...] | None = Field(default=None, min_length=1)
    figures: FiguresConfig = FiguresConfig()
    sweeps: dict[Name, Sweep] = Field(default_factory=dict)
    claims: dict[Judged, Repeats] = Field(default_factory=dict)

    gaussian: GaussianConfig
    photothermal: PhotothermalConfig
    covnet: CovnetConfig
    verdicts: VerdictsConfig
    light: LightConfig
    images: ImagesConfig
    recordings: RecordingsConfig
    problems: dict[Name, Problem] = Field(default_factory=dict)

    @field_validator("problems")
    @classmethod
    def _names_are_free(cls, problems: dict[str, Problem]) -> dict[str, Problem]:
        for name in problems.keys() & {"gaussian", "structured", "uniform"}:
            raise ValueError(f"the table nmse already has a problem called {name}; rename yours")
        return problems


def read_values(files: Iterable[Path], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Lay the files over each other, and what Snakemake made of ``--config`` over them."""
    return functools.reduce(merged, [*map(read_yaml, files), _with_nulls(overrides)])


def load_config(values: Mapping[str, Any], presets: Path) -> Config:
    """Validate the user's values, laid over the preset that they name."""
    known = {folder.name.lower(): folder for folder in presets.iterdir() if folder.is_dir()}
    folder = known.get(str(values.get("preset")).lower())
    if folder is None:
        raise InputError(
            f"configuration: preset must be one of {', '.join(sorted(known))}, "
            f"got {values.get('preset')!r}"
        )
    # A section whose lines have all been commented out is left as its bare heading.
    given = {key: value for key, value in values.items() if value is not None or key == "seed"}
    return Config.parse(merged(_preset(folder), given) | {"preset": folder.name}, "configuration")


@functools.cache
def _preset(folder: Path) -> dict[str, Any]:
    return functools.reduce(merged, map(read_yaml, sorted(folder.glob("*.yaml"))), {})


def _with_nulls(value: Any) -> Any:
    """Snakemake hands on the ``null`` of ``--config`` as text."""
    if isinstance(value, Mapping):
        return {key: _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_nulls(item) for item in value]
    return None if value in ("null", "~") else value
