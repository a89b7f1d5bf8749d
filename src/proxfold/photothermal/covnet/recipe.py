"""Everything that determines a trained covariance network for thermograms."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings
from proxfold.learning.schedule import Joint
from proxfold.photothermal.problem import Problem

MODEL_KIND = "covnet"
CASE_KIND = "covnet_case"


def _ordered(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise ValueError("the lower limit must come first")
    return span


Span = Annotated[tuple[PositiveFloat, PositiveFloat], AfterValidator(_ordered)]


class Shape(Settings):
    """The size of a network.

    Attributes:
        channels: Of the hidden state, in each cell.
        covariance: Without it the network sees only the mean, which is all that even light gives.
        overview: Whether each layer also sees the mean of its state over the whole window.
        contrasts: Whether it also finds stripes that absorb less, and tells each one's contrast.
    """

    layers: int = Field(default=8, ge=1, le=64)
    channels: int = Field(default=32, ge=1, le=512)
    covariance: bool = True
    overview: bool = False
    contrasts: bool = False


class Conditions(Settings):
    """The plates and recordings that a model is trained on, and makes calls for.

    Lengths are in thicknesses L, and times in crossing times L² / α.

    Attributes:
        pixel: The largest pixel.
        finest_pixel: The smallest that training draws. Finer ones make no difference.
        width: Of the plates in training. Wider ones are read in windows.
        snr_db: Of the data's rms over the noise that is left in one thickness of one shot, after
            the frames are combined. Cleaner data count as the upper limit.
        frames: The times from the start of the pulse. None draws single frames near the peak, and
            videos of any usual rate and length.
        delay: How late the frames may be: the time after an instant flash that blurs as much.
        background: The absorption of sound metal, as a share of the stripes', on plain plates.
        model_error: Standard deviation of the relative error in the diffusivity.
    """

    geometries: tuple[Literal["transmission", "reflection"], ...] = Field(
        default=("transmission", "reflection"), min_length=1
    )
    pixel: PositiveFloat = 1 / 3
    finest_pixel: PositiveFloat = 1 / 50
    width: Span = (6, 60)
    pulse: Span = (0.001, 4)
    shots: Span = (12, 1500)
    snr_db: Span = (30, 90)
    frames: tuple[PositiveFloat, ...] | None = Field(default=None, min_length=1)
    delay: Span = (0.001, 0.6)
    biot: float = Field(default=0.1, ge=0, le=10)
    stripe: Span = (0.2, 2)
    background: Span = (0.05, 0.3)
    model_error: float = Field(default=0.025, ge=0, le=0.2)


class Phase(Joint):
    """Training on windows of one width. The network is local, and narrow windows are cheap."""

    width: PositiveFloat


class PlatePhase(Phase):
    """A phase on random plates.

    Attributes:
        gaps: The narrowest gap between stripes in video, and in single frames. A network that has
            met gaps which it cannot resolve suspects them in solid stripes too, so the last phase
            leaves them out. None allows every gap.
        varied_share: Of the plates with faint, dark or wide defects, mottled metal or uneven light.
    """

    gaps: Span | None = None
    varied_share: float = Field(default=0, ge=0, le=1)


class PlateRecipe(Settings):
    """A network for a range of plates, and its training."""

    conditions: Conditions = Conditions()
    shape: Shape = Shape()
    phases: tuple[PlatePhase, ...] = Field(min_length=1)
    seed: NonNegativeInt
    cameras: PositiveInt = 400


class CaseRecipe(Settings):
    """A network for one of the paper's problems, and its training."""

    problem: Problem
    shape: Shape
    phases: tuple[Phase, ...] = Field(min_length=1)
    seed: NonNegativeInt
