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
    _sense_and_recover(cat[100:137, 200:253, 0], "auto")
    _sense_and_recover(CAMERA, "auto", "ampnet_fast", "lefista")
    _sense_and_recover(cat.astype(np.uint16) * 257, "auto", name="image.tif")
    _sense_and_recover(np.tile(rocket[..., 1], (4, 4))[:1501, :2003], "ampnet_fast")
    _sense_and_recover(np.tile(rocket, (10, 10, 1))[:4000, :6000], "linear_mmse", name="image.jpg")


def hardware() -> None:
    """Time whole commands on y and masks, with the noise unstated."""
    random, named = np.random.default_rng(0), ("--patterns", "walsh", "--size")
    with tempfile.TemporaryDirectory() as folder:
        y, masks, out = (Path(folder, f"{name}.npy") for name in ("y", "masks", "x"))
        for side in (64, 256, 1024):
            image = np.tile(CAMERA, (2, 2))[:: 1024 // side, :: 1024 // side]
            np.save(y, sense(image, 0.25, patterns="walsh").values.ravel())
            time_command(f"Walsh, {side}²", "recover", y, *named, f"{side}x{side}", "--out", out)
        small, bands = CAMERA[::8, ::8], np.linspace(0, 1, 300)
        cube = np.multiply.outer(small, bands) + np.multiply.outer(small.T, np.cos(3 * bands) ** 2)
        np.save(masks, coins := random.integers(2, size=(1024, 64, 64), dtype=np.uint8))
        for label, scene in (("random, 64²", 1.0 * small), ("the same, 300 bands", cube)):
            np.save(y, random.poisson(np.tensordot(coins, scene, 2)))
            time_command(label, "recover", y, "--matrix", masks, "--out", out)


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
    known = {"methods": methods, "commands": commands, "hardware": hardware, "large": large}
    for chosen in sys.argv[1:] or ["methods", "commands", "hardware"]:
        known[chosen]()
