"""Times the reduction of raw video beside just reading it.

    ./run python -m benchmarks.recordings [FOLDER]

FOLDER is a recording from `proxfold simulate`; without it, 10 shots of 1280 × 450 × 100 are made.
"""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.timing import side_by_side
from proxfold.base.files import sha256_of
from proxfold.inspection.demonstration import Demonstration
from proxfold.inspection.setup import Setup
from proxfold.inspection.video import reduced_video
from proxfold.photothermal.simulation.specimen import Specimen
from proxfold.recordings.shots import Shots


def compare(folder: Path) -> None:
    """Print the time of each way through all files, and the peak of memory."""
    setup = Setup.load(folder / "setup.yaml")
    files = Shots([folder], setup).listing.files

    def read() -> None:
        for file in files:
            np.load(file)

    def reduce() -> None:
        with reduced_video(Shots([folder], setup), setup):
            pass

    def hash_files() -> None:
        for file in files:
            sha256_of(file)

    rivals = {"numpy.load": read, "reduction, with all repairs": reduce, "SHA-256": hash_files}
    size_gb = sum(file.stat().st_size for file in files) / 1e9
    title = f"{len(files)} shots, {size_gb:.1f} GB"
    if size_gb < 5:
        side_by_side(f"{title}, already in memory: CPU time", rivals, rounds=3)
    print(f"{title}, from disk: elapsed time, CPU time")
    times = {name: _from_disk(rival, files) for name, rival in rivals.items()}
    for name, seconds in times.items():
        ratios = seconds / times["numpy.load"]
        print(
            f"  {name:<32}",
            *(f"{s:8.2f} s{r:6.2f} ×" for s, r in zip(seconds, ratios, strict=True)),
        )
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")


def _from_disk(rival: Callable[[], None], files: list[Path]) -> np.ndarray:
    """Return elapsed and CPU seconds, after Linux has dropped these files from its cache."""
    for path in files:
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    start = np.array([time.perf_counter(), time.process_time()])
    rival()
    return np.array([time.perf_counter(), time.process_time()]) - start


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
