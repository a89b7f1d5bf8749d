"""Times each command on simulated video of three sizes, and the library alone."""

import tempfile
from pathlib import Path

from benchmarks.timing import side_by_side
from benchmarks.whole_commands import time_command
from proxfold.cli.commands.reconstruct import NO_RESULT
from proxfold.inspection.demonstration import Demonstration
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.report.writing import write_results
from proxfold.inspection.setup import Setup
from proxfold.photothermal.simulation.specimen import Specimen

FEW = Demonstration(
    specimen=Specimen(
        columns=333, pair_starts_mm=(9,), gaps_mm=(2,), shots_per_position=1, frames=57
    ),
    rows=5,
    marker_mm=(3, 3.3),
)
MANY = Demonstration(specimen=Specimen(columns=1283, shots_per_position=100), rows=3)


def commands(folder: Path, status: int = 0) -> None:
    """Go through the commands as a new user would."""
    setup = ("--setup", folder / "setup.yaml")
    time_command("inspect", "inspect", folder)
    time_command("calibrate, one shot", "calibrate", folder / "shot_1.npy", *setup)
    out = ("--out", folder / "report")
    time_command("reconstruct", "reconstruct", folder, *setup, *out, status=status)


def library(folder: Path) -> None:
    """Time the two halves of ``reconstruct``."""
    setup = Setup.load(folder / "setup.yaml")
    inspection = inspect_plate([folder], setup)
    calls = {
        "inspect_plate": lambda: inspect_plate([folder], setup),
        "write_results": lambda: write_results(inspection, folder / "report"),
    }
    side_by_side("The library on the demonstration, after start-up", calls, rounds=1)


def main() -> None:
    """Write 1.5 GB of recordings to a temporary folder, and time what is done with them."""
    with tempfile.TemporaryDirectory() as name:
        demo, few, many = (Path(name, part) for part in ("demo", "few", "many"))
        print("The demonstration")
        time_command("--help", "--help")
        time_command("simulate", "simulate", "--out", demo)
        commands(demo)
        print("3 shots")
        FEW.write(few)
        commands(few, NO_RESULT)
        print("1500 shots")
        MANY.write(many)
        commands(many)
        # Last, since a command's peak memory starts from that of the process that starts it.
        library(demo)


if __name__ == "__main__":
    main()
