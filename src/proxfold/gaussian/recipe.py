"""Everything that determines a trained network for case 1."""

from typing import Literal

from pydantic import PositiveFloat

from proxfold.base.settings import Settings
from proxfold.gaussian.problem import Problem
from proxfold.learning.architecture import Architecture
from proxfold.learning.schedule import Schedule

MODEL_KIND = "lbista_gaussian"


class Recipe(Settings):
    """A network and its training.

    Attributes:
        matrices: ``paper`` starts free S and B from BISTA's step. ``conditioned`` starts them, as
            free, from ALISTA's weights, and learns each parameter in units of its size. ``alista``
            keeps those weights and learns only steps and thresholds.
        threshold: The initial λ with ``paper``.
    """

    problem: Problem
    architecture: Architecture
    matrices: Literal["paper", "conditioned", "alista"]
    threshold: PositiveFloat
    schedule: Schedule

    @property
    def method(self) -> str:
        """The name in tables."""
        return "alista" if self.matrices == "alista" else self.architecture.method
