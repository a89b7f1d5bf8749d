"""The ``photothermal`` section of the configuration."""

from proxfold.base.settings import Settings


class PhotothermalConfig(Settings):
    """The ``photothermal`` section."""
