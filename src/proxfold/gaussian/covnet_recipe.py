"""Everything that determines a trained covariance network for case 1."""

from pydantic import Field, PositiveInt

from proxfold.base.settings import Settings
from proxfold.gaussian.problem import Problem
from proxfold.learning.schedule import Joint

MODEL_KIND = "covnet_gaussian"


class CovnetRecipe(Settings):
    """A network and its training. Each layer is one solve."""

    problem: Problem
    layers: int = Field(ge=2)
    channels: PositiveInt = 24
    schedule: Joint
