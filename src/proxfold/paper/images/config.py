"""The ``images`` section of the configuration."""

from proxfold.base.settings import Settings


class ImagesConfig(Settings):
    """The ``images`` section."""
