"""The workflow's whole configuration: a preset, overlaid by config.yaml and ``--config``."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import NonNegativeInt

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings, merged, read_yaml
from proxfold.paper.covnet.config import CovnetConfig
from proxfold.paper.gaussian.config import GaussianConfig
from proxfold.paper.images.config import ImagesConfig
from proxfold.paper.photothermal.config import PhotothermalConfig
from proxfold.paper.recordings.config import RecordingsConfig


class Config(Settings):
    """One section for each experiment."""

    preset: str
    seed: NonNegativeInt
    gaussian: GaussianConfig
    photothermal: PhotothermalConfig
    covnet: CovnetConfig
    images: ImagesConfig
    recordings: RecordingsConfig


def load_config(values: Mapping[str, Any], presets: Path) -> Config:
    """Validate the user's values, laid over the preset that they name."""
    known = sorted(folder.name for folder in presets.iterdir() if folder.is_dir())
    if values.get("preset") not in known:
        raise InputError(
            f"configuration: preset must be one of {', '.join(known)}, got {values.get('preset')!r}"
        )
    preset: dict[str, Any] = {}
    for file in sorted((presets / values["preset"]).glob("*.yaml")):
        preset = merged(preset, read_yaml(file))
    return Config.parse(merged(preset, values), "configuration")
