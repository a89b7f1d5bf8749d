"""Times the reduction of one full-size shot in each format, beside its library's plain reading."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import scipy.io
import tifffile

from benchmarks.timing import side_by_side
from proxfold.inspection.demonstration import Demonstration
from proxfold.inspection.setup import Setup
from proxfold.inspection.video import reduced_video
from proxfold.recordings.shots import Shots

FRAMES_LAST = ["row", "column", "frame"]


def write_hdf5(path: Path, video: np.ndarray) -> None:
    """Write compressed frames."""
    with h5py.File(path, "w") as file:
        file.create_dataset("video", data=video, chunks=(1, *video.shape[1:]), compression="lzf")


def read_hdf5(path: Path) -> np.ndarray:
    """Read them all."""
    with h5py.File(path) as file:
        return file["video"][:]


def compare(path: Path, read: Callable[[Path], Any], setup: Setup) -> None:
    """Print both times for one file."""

    def reduce() -> None:
        with reduced_video(Shots([path], setup), setup):
            pass

    side_by_side(path.name, {"reading": lambda: read(path), "reduction": reduce}, rounds=2)


def main() -> None:
    """Write the shot in each format, and time it."""
    demonstration = Demonstration(rows=450)
    video, setup = next(demonstration.shots()), Setup.parse(demonstration.setup(), "set-up")
    turned, turned_setup = np.moveaxis(video, 0, 2), setup.changed({"axes": FRAMES_LAST})
    cases: dict[str, tuple[Callable[[Path], Any], Callable[[Path], Any], Setup]] = {
        "float32.npy": (lambda path: np.save(path, video.astype(np.float32)), np.load, setup),
        "frames_last.npy": (lambda path: np.save(path, turned.copy()), np.load, turned_setup),
        "stack.tif": (lambda path: tifffile.imwrite(path, video), tifffile.imread, setup),
        "packed.h5": (lambda path: write_hdf5(path, video), read_hdf5, setup),
        "v5.mat": (
            lambda path: scipy.io.savemat(path, {"T": turned}),
            scipy.io.loadmat,
            turned_setup,
        ),
    }
    for name, (write, read, its_setup) in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            write(Path(folder, name))
            compare(Path(folder, name), read, its_setup)


if __name__ == "__main__":
    main()
