"""Times the recovery of images: ``./run python -m benchmarks.images [NAME…]``, on one core."""

import functools
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.images_plain import plain_lefista
from benchmarks.timing import side_by_side
from proxfold.compressive.lefista_weights import LefistaWeights
from proxfold.compressive.measurements import sense
from proxfold.compressive.methods import DEFAULTS, SHIPPED
from proxfold.compressive.multiscale import MultiscaleMeasurements
from proxfold.compressive.pictures import write_picture
from proxfold.compressive.pixels import to_unit
from proxfold.compressive.recovery import recover
from proxfold.learning.model_file import ModelFile
from proxfold.paper.images.config import METHODS, MULTISCALE
from proxfold.paper.images.photographs import photograph_file
from proxfold.paper.images.reading import read_grey

RATE = 0.3
CAMERA = read_grey(photograph_file("camera"))


def methods() -> None:
    """Time each method in the library, and LEFISTA written plainly, once all is compiled."""
    measured, multiscale = sense(CAMERA, RATE), MultiscaleMeasurements(to_unit(CAMERA), RATE)
    weights = LefistaWeights.from_file(ModelFile.load(SHIPPED["lefista"]), 64).at(RATE, 50)
    rivals: dict[str, Callable[[], object]] = {
        "lefista": lambda: recover(measured, "lefista"),
        "lefista with PyWavelets": lambda: plain_lefista(
            measured.sensor.matrix, measured.values[0], weights, 50
        ),
        **{name: functools.partial(recover, measured, name) for name in DEFAULTS},
        MULTISCALE: lambda: multiscale.recover(METHODS[MULTISCALE]),  # type: ignore[arg-type]
    }
    side_by_side(f"512 × 512 pixels at rate {RATE}", rivals, rounds=3)


def commands(sides: tuple[int, ...] = (512, 1024, 2048)) -> None:
    """Time whole commands, start-up included, and show their peak memory."""
    with tempfile.TemporaryDirectory() as folder:
        image, file = Path(folder, "image.png"), Path(folder, "measurements.npz")
        for side in sides:
            write_picture(np.tile(CAMERA, (side // 512, side // 512)), image)
            print(f"{side} × {side} pixels at rate {RATE}")
            _command("sense", "sense", image, "--rate", RATE, "--out", file)
            for method in ("ampnet", "ampnet_fast", "lefista"):
                _command(method, "recover", file, "--method", method, "--out", image)


def large() -> None:
    """The same for 5120 × 5120 pixels, which takes about ten minutes."""
    commands((5120,))


def _command(label: str, *arguments: object) -> None:
    process = subprocess.Popen(["proxfold", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    print(f"  {label:<14}{usage.ru_utime + usage.ru_stime:>8.1f} CPU-s{gigabytes:>7.2f} GB")


if __name__ == "__main__":
    known = {"methods": methods, "commands": commands, "large": large}
    for chosen in sys.argv[1:] or ["methods", "commands"]:
        known[chosen]()
