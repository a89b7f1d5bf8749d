"""From the configuration to the settings of the jobs of the ``light`` target."""

from proxfold.base.errors import InputError
from proxfold.paper.config import Config
from proxfold.paper.light.config import Study


def study(config: Config) -> Study:
    """Return the studies' settings. Their specimen has no marker line."""
    specimen = config.photothermal.specimen.changed({"marker": None})
    if len(config.light.gaps_mm) > len(specimen.pair_starts_mm):
        raise InputError("configuration: light.gaps_mm has more gaps than the specimen has pairs")
    plate = config.photothermal.plate
    return Study(config=config.light, plate=plate, specimen=specimen, seed=config.seed)
