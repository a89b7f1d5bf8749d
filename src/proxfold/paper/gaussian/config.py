"""The ``gaussian`` section of the configuration."""

from proxfold.base.settings import Settings


class GaussianConfig(Settings):
    """The ``gaussian`` section."""
