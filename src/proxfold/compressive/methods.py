"""The methods of recovery by name, with their settings. Reading them needs no TensorFlow."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings

SHIPPED = {kind: Path(__file__).parent / "models" / f"{kind}.npz" for kind in ("ampnet", "lefista")}
"""The package's trained models, by their kind."""

MODEL_KINDS = {"auto": "ampnet", "ampnet": "ampnet", "ampnet_fast": "ampnet", "lefista": "lefista"}
"""The kind of model of each method that takes one."""


Start = Literal["linear", "adjoint"]
"""The first image: the linear estimate, or Aᵀy, from which the baselines' authors start."""


class Lefista(Settings):
    """LEFISTA, with the number of its layers."""

    layers: PositiveInt = 50


class Sara(Settings):
    """Tiled SARA.

    Attributes:
        rounds: Solves; all but the first are reweighted.
        iterations: In each round.
        floor: The least γ, with white at 1.
        step: The primal step.
        levels: Of the wavelets.
        tolerance: A round ends once ten iterations change the image by less than this share. No
            more rounds follow once a whole one has.
    """

    rounds: PositiveInt = 4
    iterations: PositiveInt = 20
    floor: PositiveFloat = 0.05
    step: PositiveFloat = 0.02
    levels: Annotated[int, Field(ge=1, le=4)] = 4
    tolerance: NonNegativeFloat = 0
    start: Start = "linear"


class Spl(Settings):
    """The BCS-SPL methods.

    Attributes:
        iterations: The most.
        strength: λ of the bivariate shrinkage.
        tolerance: On the change of the root mean square step, with white at 1.
        levels: The most levels of the wavelets; no image gets more than log₂(side) − 3.
    """

    iterations: PositiveInt = 30
    strength: PositiveFloat = 5
    tolerance: PositiveFloat = 1e-4 / 255
    levels: Annotated[int, Field(ge=2, le=8)] = 6
    start: Start = "linear"


class Ampnet(Settings):
    """Message passing, or annealed splitting where the masks do not suit it.

    Attributes:
        warm_up: First iterations, with the denoiser's cheap spectral stage alone.
        iterations: Those that follow, with the whole denoiser.
        averaged: The result is the mean of this many last iterates.
        damping: The share of each update that is taken.
        splitting: The iterations of annealed splitting.
    """

    warm_up: NonNegativeInt = 6
    iterations: PositiveInt = 10
    averaged: PositiveInt = 6
    damping: Annotated[float, Field(gt=0, le=1)] = 0.85
    splitting: PositiveInt = 20


class Sparse(Settings):
    """Total variation, or ℓ₁ of the pixels.

    Attributes:
        strength: The penalty's weight, over the noise of the back-projected measurements.
        iterations: At each of about a dozen falling weights.
        nonnegative: Hold the pixels at or above zero.
    """

    strength: PositiveFloat = 1.5
    iterations: PositiveInt = 15
    nonnegative: bool = True


class Variation(Sparse):
    """Total variation.

    Attributes:
        isotropic: Penalise the gradient's length, which suits photographs, and not its two parts,
            which suits codes. If this is None, held-out measurements decide.
    """

    strength: PositiveFloat = 0.5
    isotropic: bool | None = None


DEFAULTS: dict[str, Settings] = {
    "auto": Ampnet(),
    "ampnet": Ampnet(),
    "ampnet_fast": Ampnet(warm_up=4, iterations=2, averaged=1, damping=1, splitting=8),
    "tv": Variation(),
    "l1": Sparse(),
    "lefista": Lefista(),
    "linear_mmse": Settings(),
    "sara": Sara(),
    "bcs_spl_dwt": Spl(),
    "bcs_spl_ddwt": Spl(),
}
