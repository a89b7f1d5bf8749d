"""An entry of the ``problems`` section, and the slices of it that the jobs get."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from proxfold.base.settings import Settings
from proxfold.learning.any_operator.kinds import Design, Kind


class Split(Settings):
    """How a problem's signals are divided and measured.

    Attributes:
        snr_db: The mean power of Ax over that of the white noise which is added to it.
        validation_share: Of the signals, for tuning the solvers and following the training.
        test_share: Of the signals, for the scores alone.
    """

    snr_db: float = Field(ge=-50, le=200)
    validation_share: float = Field(default=0.1, gt=0)
    test_share: float = Field(default=0.2, gt=0)

    @model_validator(mode="after")
    def _leaves_training_signals(self) -> Self:
        if self.validation_share + self.test_share >= 1:
            raise ValueError("validation_share and test_share leave no signals to train on")
        return self


class Training(Settings):
    """One network and its training. What is None is left to ``Network.fit``."""

    design: Design
    steps: PositiveInt | None
    batch: PositiveInt | None
    learning_rate: PositiveFloat | None
    seed: NonNegativeInt


class Problem(Split):
    """A user's own problem. ``docs/configuration.md`` explains each key."""

    operator: Path
    signals: Path
    networks: tuple[Kind | Literal["unfold"], ...] = Field(
        default=("unfold", "lista", "alista"), min_length=1
    )
    layers: PositiveInt = 10
    block: PositiveInt = 1
    steps: PositiveInt | None = None
    batch: PositiveInt | None = None
    learning_rate: PositiveFloat | None = None
    solver_steps: PositiveInt = 1000

    @model_validator(mode="after")
    def _networks_can_be_built(self) -> Self:
        if "lefista" in self.networks:
            raise ValueError("networks: lefista is for images, and a problem's signals are vectors")
        self.trainings(seed=0)
        return self

    def split(self) -> Split:
        """Return the part that decides the data."""
        return Split(**self.model_dump(include=set(Split.model_fields)))

    def trainings(self, seed: int) -> dict[str, Training]:
        """Return each network's training, by its kind. ``unfold`` is the library's own choice."""
        effort = self.model_dump(include={"steps", "batch", "learning_rate"})
        shape = {"layers": self.layers, "block": self.block, "tied": None, "shots": None}
        designs = {
            name: Design.parse({"kind": None if name == "unfold" else name, **shape}, name)
            for name in self.networks
        }
        return {name: Training(design=d, seed=seed, **effort) for name, d in designs.items()}
