"""The ``recordings`` section of the configuration."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints

from proxfold.base.settings import Settings

FolderName = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]


class Choice(Settings):
    """How a recording is reconstructed, as with ``--method``."""

    method: str | None = None


class Entry(Choice):
    """The arguments of ``proxfold reconstruct`` for one recording."""

    input: Path
    setup: Path
    model: Path | None = None


class RecordingsConfig(Settings):
    """The ``recordings`` section.

    Attributes:
        plates: By the name of the folder that each one's report gets.
    """

    plates: dict[FolderName, Entry] = Field(default_factory=dict)
