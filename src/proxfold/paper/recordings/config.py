"""The ``recordings`` section of the configuration."""

from pathlib import Path

from pydantic import Field

from proxfold.base.settings import Settings
from proxfold.paper.names import Name


class Entry(Settings):
    """The arguments of ``proxfold reconstruct`` for one recording."""

    input: Path
    setup: Path
    method: str | None = None
    model: Path | None = None


class RecordingsConfig(Settings):
    """The ``recordings`` section.

    Attributes:
        plates: By the name of the folder that each one's report gets.
    """

    plates: dict[Name, Entry] = Field(default_factory=dict)
