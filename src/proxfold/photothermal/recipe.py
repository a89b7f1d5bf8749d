"""Everything that determines a trained LBISTA network for thermograms."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings
from proxfold.learning.architecture import Architecture
from proxfold.learning.schedule import Schedule
from proxfold.photothermal.physics.band import MARGIN
from proxfold.photothermal.problem import Problem

MODEL_KIND = "lbista"


class Filters(Settings):
    """How S and B start, and how free they are. The defaults are the paper's.

    Attributes:
        step: 2γ of the start B = 2γΦ, S = E − B ∗ Φ.
        threshold: The initial λ of that start.
        wiener: Start from a Wiener filter instead, and learn smooth gains (``SmoothFilters``).
        bands: S is a multiple of the identity above this many times Q modes. None frees all.
        margin: Sets Q; see ``passband``. A few layers draw on fewer modes than a solver does.
        gain_limit: On the size of smooth gains of S. Trained layer by layer, a tied S otherwise
            learns to amplify, which suits two layers and ruins six.
    """

    step: PositiveFloat = 2**0.5
    threshold: PositiveFloat = 0.004
    wiener: bool = False
    bands: PositiveFloat | None = None
    margin: float = Field(default=MARGIN, ge=MARGIN)
    gain_limit: PositiveFloat | None = None


class Recipe(Settings):
    """A network and its training.

    Attributes:
        directions: Train on this many combinations of the shots. None keeps them all.
        pixels_per_cell: Train on a grid that is this much coarser than the camera's.
    """

    problem: Problem
    architecture: Architecture
    filters: Filters = Filters()
    schedule: Schedule
    directions: PositiveInt | None = None
    pixels_per_cell: PositiveInt = 1
    seed: NonNegativeInt
