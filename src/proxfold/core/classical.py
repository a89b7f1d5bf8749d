"""Settings of the classical solvers."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from proxfold.base.settings import Settings

ClassicalName = Literal["bista", "fista", "nonneg_fista", "elastic_net"]


class Classical(Settings):
    """A classical solver of min ½‖Ax − y‖² + (λ‖x‖₂,₁ + ½λ₂‖x‖²) / step.

    Attributes:
        method: ``bista`` is the paper's Algorithm 1. ``fista`` adds momentum, ``nonneg_fista``
            also x ≥ 0, and ``elastic_net`` is ``fista`` with a ridge.
        threshold: λ, the threshold itself, as in the paper.
        ridge: λ₂; each step divides by 1 + λ₂.
        step: The paper's 2γ, in units of 1 / ‖A‖². With momentum, more than 1 can diverge.
    """

    method: ClassicalName
    steps: PositiveInt
    threshold: NonNegativeFloat
    ridge: NonNegativeFloat = 0.0
    step: PositiveFloat = 1.0

    @property
    def accelerated(self) -> bool:
        """Whether steps extrapolate."""
        return self.method != "bista"

    @property
    def nonnegative(self) -> bool:
        """Whether the signal is held at or above zero."""
        return self.method == "nonneg_fista"
