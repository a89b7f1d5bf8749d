"""Settings of the studies on simulated plates."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings
from proxfold.core.classical import ClassicalName
from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.simulation.specimen import Specimen

Frames = Literal["peak", "all"]


class Trial(Settings):
    """Plates of one kind. Each holds every gap once, and has a twin with solid stripes instead.

    Attributes:
        case: The trial's name in tables.
        specimen: Its gaps are the ones studied; each plate shuffles them among the places.
        sound_plates: How many plates without any stripe to try as well.
        diffusivity_factor: The methods are told the true diffusivity times this.
        line_pnz: Replaces the scan by lines that are centred on each pixel with this probability.
        biot: The true heat loss, if it is not the plate's, which the methods are told.
    """

    case: str
    plate: Plate
    specimen: Specimen
    frames: Frames
    plates: PositiveInt
    sound_plates: NonNegativeInt = 0
    diffusivity_factor: PositiveFloat = 1.0
    line_pnz: float | None = Field(default=None, gt=0, le=1)
    biot: float | None = None


class Study(Settings):
    """The shipped model's trials, by the name of the table that they go into."""

    tables: dict[str, tuple[Trial, ...]]
    seed: NonNegativeInt


class Tuning(Settings):
    """The classical solvers in a study.

    Attributes:
        steps: For a solver that is not to take as many as in ``reconstruct``.
        thresholds: Candidates for each solver that takes part, in units of the noise's block norm.
        validation_plates: On which the best candidate is chosen.
    """

    steps: dict[ClassicalName, PositiveInt] = Field(default_factory=dict)
    thresholds: dict[ClassicalName, Annotated[tuple[PositiveFloat, ...], Field(min_length=1)]]
    validation_plates: PositiveInt


class BaselineStudy(Settings):
    """The other methods' trial. The networks among them are the job's inputs."""

    trial: Trial
    tuning: Tuning
    seed: NonNegativeInt
