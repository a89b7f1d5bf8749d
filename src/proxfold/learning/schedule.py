"""Settings of the two training schedules, and what goes into training and comes out."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings

Batch = tuple[Any, Any]
"""Inputs and targets, as arrays or tuples of arrays."""
History = list[dict[str, Any]]
"""For each round of steps: its ``stage``, ``step``, ``loss`` and perhaps ``validation_loss``."""


class Joint(Settings):
    """All layers at once, by Adam with a short warm-up and cosine decay."""

    kind: Literal["joint"] = "joint"
    steps: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat


class Layerwise(Settings):
    """Algorithm 4 of the LBISTA paper: layer by layer, each followed by refinements.

    Attributes:
        steps: Maxiter, the most steps in one stage.
        batch: N_B.
        learning_rate: t_r.
        refinements: f_m, the factors on the learning rate.
        patience: A stage ends after this many steps without a better validation error.
    """

    kind: Literal["layerwise"] = "layerwise"
    steps: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat
    refinements: tuple[PositiveFloat, ...]
    patience: PositiveInt


Schedule = Annotated[Joint | Layerwise, Field(discriminator="kind")]
