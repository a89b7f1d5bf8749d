"""An entry of the ``claims`` section: the further runs on which an experiment's verdicts rest."""

from typing import Any, Literal

from pydantic import Field

from proxfold.base.settings import Settings

Judged = Literal["gaussian", "photothermal", "images"]


class Repeats(Settings):
    """How often an experiment is run.

    Attributes:
        seeds: This many, counting up from the configured one.
        longer: Keys, written with dots, that make one more run train for at least twice as long.
    """

    seeds: int = Field(default=1, ge=1, le=100)
    longer: dict[str, Any] = Field(default_factory=dict)
