"""Settings of the jobs that score methods on images."""

from typing import Any, Literal

from proxfold.base.settings import Settings

Purpose = Literal["table", "as published", "depth", "effort", "tuning"]


class Trial(Settings):
    """One method at one rate.

    Attributes:
        method: Its name.
        rate: M / N.
        options: Its settings. Those that tuning chose are laid over them.
        purpose: A row of the table, a baseline as its authors run it, a point of a curve, or a
            candidate in tuning.
        varied: The keys in which a point or a candidate differs from the row.
    """

    method: str
    rate: float
    options: dict[str, Any]
    purpose: Purpose = "table"
    varied: tuple[str, ...] = ()


class Scoring(Settings):
    """A job that runs trials on images.

    Attributes:
        trials: Each runs on every image.
        block: The side of a block.
        seed: Of the matrix.
        names: Of the photographs that are inputs.
        subfolder: Of the fetched images, to be scored in place of photographs.
        crop: The side of a central square, or None for whole images.
        kept_rate: The recovered images of this rate are stored.
    """

    trials: list[Trial]
    block: int
    seed: int
    names: tuple[str, ...] = ()
    subfolder: str | None = None
    crop: int | None = None
    kept_rate: float | None = None
