"""Settings of the jobs that fetch, train, score and tabulate."""

from typing import Any, Generic, Literal, TypeVar

from proxfold.base.settings import Settings

T = TypeVar("T", bound=Settings)
Purpose = Literal["table", "depth", "effort", "tuning"]


class Training(Settings, Generic[T]):
    """A job that trains a model."""

    schedule: T
    seed: int


class Fetching(Settings):
    """The job that gets the classic images, from this folder if there is one."""

    folder: str | None


class Trial(Settings):
    """One method at one rate.

    Attributes:
        method: Its name.
        rate: M / N.
        options: Its settings. Those that tuning chose are laid over them.
        purpose: A row of the table, a point of a curve, or a candidate in tuning.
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


class Tabulating(Settings):
    """The job that makes the tables; quality is set against time at this rate."""

    rate: float
