"""The slices of configuration that the photothermal jobs receive."""

from pydantic import NonNegativeInt, PositiveInt

from proxfold.base.settings import Settings
from proxfold.core.classical import Classical
from proxfold.photothermal.physics.plate import Plate
from proxfold.photothermal.problem import Problem
from proxfold.photothermal.simulation.specimen import Specimen


class SetsToDraw(Settings):
    """A problem's test sets.

    Attributes:
        pattern_seed: Draw the stripes from ``default_rng`` with this seed instead, which gives the
            test patterns on which the authors' networks were scored.
    """

    name: str
    problem: Problem
    sets: PositiveInt
    seed: NonNegativeInt
    pattern_seed: NonNegativeInt | None = None


class SpecimensToFilm(Settings):
    """Simulated specimens, which differ in the lines that are on, the jitter and the noise."""

    plate: Plate
    specimen: Specimen
    time_s: float
    count: PositiveInt
    seed: NonNegativeInt


class SpecimenBaselines(Settings):
    """The classical solvers on specimens.

    Attributes:
        problem: The paper's BISTA gets its input at the amplitude of this problem.
        validation: The specimens on which the other two are tuned.
    """

    problem: Problem
    paper: Classical
    tuned_steps: PositiveInt
    validation: SpecimensToFilm


class Label(Settings):
    """Where a reconstruction of the specimen appears, and how it differs from Table I."""

    figure: str
    panel: str
    method: str
    change: str = ""
