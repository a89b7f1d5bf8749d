"""The ``figures`` section of the configuration."""

from pathlib import Path
from typing import Self

from pydantic import Field

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings
from proxfold.base.text import read_text

_MAX_BYTES = 2**20


class FiguresConfig(Settings):
    """How every figure looks.

    Attributes:
        width_in: Of the column. Panels that do not fit side by side are stacked.
        font_pt: Of labels. Ticks, legends and notes are in proportion.
        style: A Matplotlib style file, laid over our own look.
        footer: Whether the foot of each figure names the preset and says what the data are.
    """

    width_in: float = Field(default=7.2, ge=3, le=20)
    font_pt: float = Field(default=8, ge=5, le=20)
    style: Path | None = None
    footer: bool = True


class Style(Settings):
    """The ``figures`` section as a job gets it: with the preset, and the style file's lines."""

    width_in: float
    font_pt: float
    lines: tuple[str, ...] = ()
    footer: bool = True
    preset: str = ""

    @classmethod
    def of(cls, figures: FiguresConfig, preset: str) -> Self:
        """Read the style file."""
        try:
            text = read_text(figures.style, _MAX_BYTES) if figures.style else ""
        except (InputError, OSError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"configuration: figures.style: {figures.style}: {cause}") from None
        lines = [line for line in map(str.strip, text.splitlines()) if line[:1] not in ("", "#")]
        return cls(**figures.model_dump(exclude={"style"}), lines=lines, preset=preset)
