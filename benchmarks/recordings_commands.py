"""Times each command on the demonstration recording, start-up included, and the library alone."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.timing import side_by_side
from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.report.writing import write_results
from proxfold.inspection.setup import Setup


def time_command(*arguments: str | Path) -> None:
    """Print the elapsed and the CPU time of one command."""
    start, before = time.perf_counter(), os.times()
    subprocess.run(["proxfold", *map(str, arguments)], check=True, capture_output=True)
    cpu_s = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"  proxfold {arguments[0]:<14}{time.perf_counter() - start:8.2f} s{cpu_s:8.2f} s")


def main() -> None:
    """Go through the commands as a new user would."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        setup, out = folder / "setup.yaml", folder / "report"
        print("Elapsed time, CPU time")
        time_command("--help")
        time_command("simulate", "--out", folder)
        time_command("inspect", folder)
        time_command("calibrate", folder / "shot_1.npy", "--setup", setup)
        time_command("reconstruct", folder, "--setup", setup, "--out", out)
        inspection = inspect_plate([folder], Setup.load(setup))
        calls = {
            "inspect_plate": lambda: inspect_plate([folder], Setup.load(setup)),
            "write_results": lambda: write_results(inspection, out),
        }
        side_by_side("The library, after start-up", calls, rounds=1)


if __name__ == "__main__":
    main()
