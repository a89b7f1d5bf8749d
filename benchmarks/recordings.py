"""Times the reduction of raw video beside just reading it.

    ./run python -m benchmarks.recordings [FOLDER]

FOLDER is a recording from `proxfold simulate`; without it, 10 shots of 1280 × 450 × 100 are made.
"""

import resource
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import side_by_side
from proxfold.base.files import sha256_of
from proxfold.inspection.demonstration import Demonstration
from proxfold.inspection.setup import Setup
from proxfold.inspection.video import reduced_video
from proxfold.photothermal.specimen import Specimen
from proxfold.recordings.shots import Shots


def compare(folder: Path) -> None:
    """Print the CPU time of each way through all files, and the peak of memory."""
    setup = Setup.load(folder / "setup.yaml")
    files = Shots([folder], setup).listing.files

    def read() -> None:
        for file in files:
            np.load(file)

    def reduce() -> None:
        with reduced_video(Shots([folder], setup), setup):
            pass

    size_gb = sum(file.stat().st_size for file in files) / 1e9
    rivals = {
        "numpy.load": read,
        "reduction, with all repairs": reduce,
        "SHA-256, for the report": lambda: [sha256_of(file) for file in files],
    }
    side_by_side(f"{len(files)} shots, {size_gb:.1f} GB", rivals, rounds=3 if size_gb < 5 else 1)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB")


def main() -> None:
    """Use the folder that is given, or simulate one."""
    if sys.argv[1:]:
        compare(Path(sys.argv[1]))
        return
    with tempfile.TemporaryDirectory() as folder:
        specimen = Specimen(positions=1, shots_per_position=2)
        Demonstration(specimen=specimen, rows=450).write(Path(folder))
        compare(Path(folder))


if __name__ == "__main__":
    main()
