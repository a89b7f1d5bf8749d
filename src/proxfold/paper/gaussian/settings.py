"""The slice of configuration that draws the test sets of case 1."""

from pydantic import PositiveInt

from proxfold.base.settings import Settings
from proxfold.gaussian.problem import Problem


class SetsToDraw(Settings):
    """A problem's test sets, and how many training sets Figure 2 shows."""

    name: str
    problem: Problem
    sets: PositiveInt
    shown_batch: PositiveInt
