"""Settings of a classical baseline, and how it is tuned on validation data."""

import functools
from collections.abc import Callable

from pydantic import NonNegativeInt, PositiveInt

from proxfold.base.settings import Settings
from proxfold.core.classical import Classical

LONGEST_STEP = 1.9
"""Just short of the limit of 2: as far as BISTA can safely get in a given number of steps."""

_MOST_MOVES = 8


class Baseline(Settings):
    """A classical solver under its name in the tables.

    Attributes:
        validation_sets: The threshold is tuned on this many, starting from the solver's own. With
            none it stays as it is.
        test_sets: Score only the first so many.
    """

    name: str
    solver: Classical
    validation_sets: NonNegativeInt = 0
    test_sets: PositiveInt | None = None


def tuned_threshold(start: float, error_at: Callable[[float], float]) -> float:
    """Walk downhill from a threshold by factors of 4, then 2, then √2, and return the best."""
    error_of = functools.cache(lambda exponent: error_at(start * 2**exponent))
    best = 0.0
    for stride in (2, 1, 0.5):
        for _ in range(_MOST_MOVES):
            best, before = min((best, best - stride, best + stride), key=error_of), best
            if best == before:
                break
    return float(start * 2**best)
