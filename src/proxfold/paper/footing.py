"""How near a run is to a paper's own experiment, which decides what its findings can show."""

from collections.abc import Sequence
from typing import Literal, Self

from proxfold.base.settings import Settings
from proxfold.learning.schedule import Layerwise

Basis = Literal["paper's schedule", "converged", "neither"]
"""How the networks were trained: as in the paper, more briefly but to convergence, or neither."""

ALGORITHM_4 = Layerwise(
    steps=100_000, batch=150, learning_rate=0.001, refinements=(0.5, 0.1, 0.05), patience=1000
)
"""Table I of the LBISTA paper, for tied learning."""


class Footing(Settings):
    """The training, and what else differs from the paper."""

    basis: Basis
    altered: str = ""

    @classmethod
    def of(cls, papers_schedule: bool, altered_keys: Sequence[str]) -> Self:
        """Return the footing of a run in which these keys do not have the paper's values."""
        altered = f"{', '.join(altered_keys)} not as in the paper" if altered_keys else ""
        return cls(basis="paper's schedule" if papers_schedule else "neither", altered=altered)
