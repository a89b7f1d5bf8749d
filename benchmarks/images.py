"""Times the recovery of images: ``./run python -m benchmarks.images [NAME…]``, on one core."""

import functools
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.images_plain import plain_lefista
from benchmarks.timing import side_by_side
from benchmarks.whole_commands import time_command
from proxfold.compressive.baselines.multiscale import MultiscaleMeasurements
from proxfold.compressive.lefista.weights import LefistaWeights
from proxfold.compressive.measurements import sense
from proxfold.compressive.methods import DEFAULTS, SHIPPED
from proxfold.compressive.pictures import read_picture, write_picture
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


def commands() -> None:
    """Time whole commands, start-up included, and show their peak memory."""
    cat, rocket = (read_picture(photograph_file(name)) for name in ("chelsea", "rocket"))
    _sense_and_recover(cat[100:137, 200:253, 0], "ampnet")
    _sense_and_recover(CAMERA, "ampnet", "ampnet_fast", "lefista")
    _sense_and_recover(cat.astype(np.uint16) * 257, "ampnet", name="image.tif")
    _sense_and_recover(np.tile(rocket[..., 1], (4, 4))[:1501, :2003], "ampnet_fast")
    _sense_and_recover(np.tile(rocket, (10, 10, 1))[:4000, :6000], "linear_mmse", name="image.jpg")


def large() -> None:
    """The same for 5120 × 5120 pixels, which takes about ten minutes."""
    _sense_and_recover(np.tile(CAMERA, (10, 10)), "ampnet", "ampnet_fast", "lefista")


def _sense_and_recover(pixels: np.ndarray, *methods: str, name: str = "image.png") -> None:
    with tempfile.TemporaryDirectory() as folder:
        image, file = Path(folder, name), Path(folder, "measurements.npz")
        write_picture(pixels, image)
        print(f"{pixels.dtype} of shape {pixels.shape} at rate {RATE}")
        time_command("sense", "sense", image, "--rate", RATE, "--out", file)
        for method in methods:
            time_command(method, "recover", file, "--method", method, "--out", image)


if __name__ == "__main__":
    known = {"methods": methods, "commands": commands, "large": large}
    for chosen in sys.argv[1:] or ["methods", "commands"]:
        known[chosen]()
