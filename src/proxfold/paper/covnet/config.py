"""The ``covnet`` section of the configuration."""

from proxfold.base.settings import Settings


class CovnetConfig(Settings):
    """The ``covnet`` section."""
