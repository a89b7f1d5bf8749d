"""Settings of the training of both networks. Reading them needs no TensorFlow."""

from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings
from proxfold.compressive.sensing.blocks import MAX_BLOCK

Rate = Annotated[float, Field(gt=0, le=1)]


class DenoiserTraining(Settings):
    """The denoiser of ``ampnet``.

    Attributes:
        steps: Of the optimiser, on crops with Gaussian noise.
        rounds: That follow. Each recovers scenes with the denoiser as it then is, and goes on
            training on the iterates.
        round_steps: Of the optimiser, in each round.
        round_scenes: That each round recovers.
        iterate_share: Of each batch in a round.
        batch: Crops of 64 × 64 pixels in a step.
        learning_rate: At the first step; it then falls to zero.
        widths: Channels of the U-Net, from its finest level to its coarsest.
        scenes: The number of synthetic scenes.
        synthetic_share: Their share of each batch.
    """

    steps: PositiveInt
    rounds: NonNegativeInt = 0
    round_steps: PositiveInt = 2000
    round_scenes: PositiveInt = 800
    iterate_share: Annotated[float, Field(gt=0, le=1)] = 0.25
    batch: PositiveInt = 8
    learning_rate: PositiveFloat = 3e-3
    widths: tuple[PositiveInt, PositiveInt, PositiveInt] = (24, 48, 64)
    scenes: PositiveInt = 800
    synthetic_share: Annotated[float, Field(ge=0, le=1)] = 0.375


class LefistaTraining(Settings):
    """One LEFISTA network for each rate and depth.

    Attributes:
        rates: M / N.
        layers: The depths, T.
        block: The side of a block.
        steps: For each of the deepest networks; with ``plain``, for every network.
        shallow_steps: For each of the others, which start from a deeper one.
        patience: Train until the validation loss levels off: whenever this many steps gain under
            0.1%, the learning rate falls to a third, and after a ninth of it training ends. The
            numbers of steps are then the most at each rate.
        batch: Patches in a step.
        learning_rate: Of Adam.
        plain: The poster's method: W itself, a constant learning rate, the mean squared error.
        patches: The size of a fixed training set, or None for fresh patches at each step.
        scales: Factors by which the photographs are also reduced.
    """

    rates: Annotated[tuple[Rate, ...], Field(min_length=1)] = (0.1, 0.3, 0.5)
    layers: Annotated[tuple[PositiveInt, ...], Field(min_length=1)] = (30, 40, 50)
    block: Annotated[int, Field(ge=16, le=MAX_BLOCK, multiple_of=16)] = 64
    steps: PositiveInt
    shallow_steps: PositiveInt = 10
    patience: PositiveInt | None = None
    batch: PositiveInt = 8
    learning_rate: PositiveFloat = 0.12
    plain: bool = False
    patches: PositiveInt | None = None
    scales: tuple[Annotated[float, Field(gt=0, le=1)], ...] = (1.0, 0.7)
