"""Photographs as the experiments use them: in grey."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from proxfold.compressive.pictures import read_picture
from proxfold.compressive.pixels import luminance, to_unit


def read_grey(path: Path, crop: int | None = None) -> np.ndarray:
    """Return a photograph's luminance in whole numbers, or a square from its middle."""
    # PyWavelets keeps its photographs as arrays.
    pixels = np.load(path)["data"] if path.suffix == ".npz" else luminance(read_picture(path))
    top, left = (max(side - (crop or side), 0) // 2 for side in pixels.shape)
    return pixels[top:, left:][:crop, :crop]


def read_training(paths: Iterable[Path]) -> list[np.ndarray]:
    """Return photographs in grey, with values from 0 to 1."""
    return [to_unit(read_grey(path)) for path in paths]
