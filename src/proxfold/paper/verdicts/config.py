"""The section ``verdicts`` of the configuration."""

from pydantic import PositiveInt, field_validator

from proxfold.base.settings import Settings


class VerdictsConfig(Settings):
    """How many random plates are inspected.

    Attributes:
        ordinary_plates: That break no assumption.
        plates_per_breach: For each way to break one.
        breaches: Names from ``paper.verdicts.breaches``; all if None.
    """

    ordinary_plates: PositiveInt
    plates_per_breach: PositiveInt
    breaches: tuple[str, ...] | None = None

    @field_validator("breaches")
    @classmethod
    def _known(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if names:
            # SciPy is slow to import, and planning needs it for nothing else.
            from proxfold.paper.verdicts.breaches import BREACHES

            if unknown := [name for name in names if name not in BREACHES]:
                raise ValueError(f"unknown {unknown[0]!r} (known: {', '.join(BREACHES)})")
        return names
