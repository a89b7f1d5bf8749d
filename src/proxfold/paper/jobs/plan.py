"""What an experiment declares: its jobs, and which of their results get stable names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from proxfold.base.settings import Settings


@dataclass(frozen=True, eq=False)
class Job:
    """One run of a script, which fills one folder.

    Attributes:
        script: The name of a rule, and of its file in ``workflow/scripts``.
        label: The readable part of the folder's name.
        settings: All the configuration that the script gets to see.
        inputs: Earlier jobs, and files or folders from outside, by the names that the script uses.
    """

    script: str
    label: str
    settings: Settings = field(default_factory=Settings)
    inputs: "Inputs" = field(default_factory=dict)


Inputs = Mapping[str, Job | Path | Sequence[Job | Path]]


@dataclass(frozen=True)
class Plan:
    """The products of one experiment.

    Attributes:
        figures: Jobs that write ``figure.pdf`` and ``figure.png``, by the figure's name.
        tables: Jobs that each write some rows to ``NAME.csv``, by the table's name. Experiments
            may add rows to the same table.
        reports: Jobs whose whole folder is published, by its name.
        models: Jobs that write ``model.npz``, by the file in the package that it replaces.
    """

    figures: Mapping[str, Job] = field(default_factory=dict)
    tables: Mapping[str, Sequence[Job]] = field(default_factory=dict)
    reports: Mapping[str, Job] = field(default_factory=dict)
    models: Mapping[Path, Job] = field(default_factory=dict)

    def jobs(self) -> list[Job]:
        """Return the last job of each product."""
        parts = [job for jobs in self.tables.values() for job in jobs]
        return [*self.figures.values(), *parts, *self.reports.values(), *self.models.values()]


class Drawing(Settings):
    """Settings of a job that draws a figure, which shows the preset that made it."""

    preset: str
