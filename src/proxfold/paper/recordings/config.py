"""The ``recordings`` section of the configuration."""

from proxfold.base.settings import Settings


class RecordingsConfig(Settings):
    """The ``recordings`` section."""
