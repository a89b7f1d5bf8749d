"""Block measurements of an image: taking them, and their file."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, NonNegativeInt, PositiveInt

from proxfold.base.archive import Format
from proxfold.base.errors import InputError
from proxfold.base.settings import Settings
from proxfold.base.streams import stream
from proxfold.compressive.pictures import check_size, read_picture
from proxfold.compressive.pixels import to_unit
from proxfold.compressive.sensing.blocks import MAX_BLOCK, grid_of, split
from proxfold.compressive.sensing.sensor import Sensor, gaussian_sensor, own_sensor, rows_at

FORMAT = Format("proxfold measurements", version=1)


class Layout(Settings):
    """What was measured, and how.

    Attributes:
        shape: Of the image: height, width and, unless it is plain grey, 1 to 4 channels.
        dtype: Of its pixels.
        block: The side of a block.
        noise: The standard deviation of the noise on each measurement, with white at 1.
        seed: Of the Gaussian matrix.
    """

    shape: tuple[PositiveInt, PositiveInt] | tuple[PositiveInt, PositiveInt, Literal[1, 2, 3, 4]]
    dtype: Literal["uint8", "uint16", "float32"]
    block: Annotated[int, Field(ge=2, le=MAX_BLOCK)]
    noise: Annotated[float, Field(ge=0, le=1e9)]
    seed: NonNegativeInt = 0

    @property
    def grid(self) -> tuple[int, int]:
        """The rows and columns of blocks."""
        return grid_of(self.shape, self.block)

    @classmethod
    def checked(cls, source: str | Path, /, **values: object) -> Self:
        """Validate values, and the size of the image in whole blocks."""
        layout = cls.parse(values, source)
        check_size(layout.grid[0] * layout.block, layout.grid[1] * layout.block, source)
        return layout


@dataclass(frozen=True, eq=False)
class Measurements:
    """y = Ax + n for each block of each channel, with white at 1.

    Attributes:
        layout: What was measured.
        values: Of shape (channels, blocks, M), with the blocks in reading order.
        matrix: A user's own A, of shape (M, block²); None for the Gaussian one.
        source: What to call them in messages.
    """

    layout: Layout
    values: np.ndarray
    matrix: np.ndarray | None = None
    source: str = "measurements"

    def __post_init__(self) -> None:
        layout, shape = self.layout, self.values.shape
        counts = (math.prod(layout.shape[2:]), math.prod(layout.grid))
        if len(shape) != 3 or shape[:2] != counts or not 1 <= shape[2] <= layout.block**2:
            raise InputError(f"{self.source}: values of shape {shape} do not fit the image")
        if self.matrix is not None and self.matrix.shape != (shape[2], layout.block**2):
            raise InputError(f"{self.source}: the matrix does not fit the values")

    @cached_property
    def sensor(self) -> Sensor:
        """A with orthonormal rows."""
        if self.matrix is not None:
            return own_sensor(self.matrix)
        return gaussian_sensor(self.layout.seed, self.values.shape[2], self.layout.block)

    @classmethod
    def from_hardware(
        cls,
        values: ArrayLike,
        matrix: ArrayLike,
        shape: tuple[int, int],
        *,
        white: float,
        noise: float = 0.0,
    ) -> Self:
        """Take measurements that were made elsewhere.

        Args:
            values: Of shape (blocks, M), or (channels, blocks, M). The blocks are in reading order,
                and those at the bottom and right may reach beyond the image.
            matrix: Of shape (M, side²), acting on a block flattened row by row.
            shape: The image's height and width.
            white: The pixel value of white, in the unit for which values = matrix · block.
            noise: The standard deviation of the noise, in the unit of the values.
        """
        if not 0 < white < math.inf:
            raise InputError(f"white must be a positive number, got {white}")
        rows, side = _own_matrix(matrix)
        found = _numbers(values, "measurements")
        wanted = (math.prod(grid_of(shape, side)), len(rows))
        if found.shape[-2:] != wanted or found.ndim > 3:
            raise InputError(
                f"measurements: have shape {found.shape}, but an image {shape[1]} wide and "
                f"{shape[0]} high needs {wanted}: one row for each block of {side} × {side}"
            )
        layout = Layout.checked(
            "measurements",
            shape=(*shape, *found.shape[:-2]),
            dtype="float32",
            block=side,
            noise=noise / white,
        )
        return cls(layout, found.reshape(-1, *wanted) / np.float32(white), rows)

    def save(self, path: str | Path) -> None:
        """Write a file, which holds the checksum of a Gaussian matrix or all of a user's."""
        header, arrays = {"layout": self.layout.model_dump(mode="json")}, {"values": self.values}
        if self.matrix is None:
            FORMAT.save(Path(path), {**header, "matrix_sha256": self.sensor.sha256}, arrays)
        else:
            FORMAT.save(Path(path), header, {**arrays, "matrix": self.matrix})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a file, and verify that this machine makes the same matrix."""
        header, arrays = FORMAT.load(Path(path))
        if not isinstance(header.get("layout"), dict) or "values" not in arrays:
            raise InputError(f"{path}: damaged measurements file, a part is missing")
        layout = Layout.checked(path, **header["layout"])
        matrix = _numbers(arrays["matrix"], path) if "matrix" in arrays else None
        loaded = cls(layout, _numbers(arrays["values"], path), matrix, str(path))
        if matrix is None and loaded.sensor.sha256 != header.get("matrix_sha256"):
            raise InputError(f"{path}: was measured with another matrix than its seed gives here")
        return loaded


def sense(
    image: np.ndarray | str | Path,
    rate: float | None = None,
    *,
    block: int | None = None,
    noise: float = 0.0,
    seed: int = 0,
    matrix: ArrayLike | None = None,
) -> Measurements:
    """Measure an image block by block. Its bottom and right are mirrored to fill whole blocks.

    Args:
        image: A file, or pixels of shape (height, width[, channels]): uint8, uint16, or floats from
            0 to 1.
        rate: Measurements for each pixel, M / N.
        block: The side of a block; 64 unless given.
        noise: The standard deviation of Gaussian noise on each measurement, with white at 1.
        seed: Of the matrix and of the noise.
        matrix: Your own A, of shape (M, side²), in place of the rate and the block.
    """
    own = None
    if matrix is not None:
        if rate is not None or block is not None:
            raise InputError("a matrix fixes the rate and the block; give neither with it")
        own, block = _own_matrix(matrix)
    elif rate is None or not 0 < rate <= 1:
        raise InputError(f"rate must be above 0 and at most 1, got {rate}")
    pixels = read_picture(image) if isinstance(image, str | Path) else np.asarray(image)
    floats, side = pixels.dtype.kind == "f", MAX_BLOCK if block is None else block
    dtype = "float32" if floats else pixels.dtype.name
    layout = Layout.checked(
        "sense", shape=pixels.shape, dtype=dtype, block=side, noise=noise, seed=seed
    )
    if floats and not -1e-6 <= pixels.min() <= pixels.max() <= 1 + 1e-6:
        raise InputError("an image of floats must have values from 0 to 1")
    rows = gaussian_sensor(seed, rows_at(rate or 1, side), side).matrix if own is None else own
    planes = np.moveaxis(np.atleast_3d(pixels), 2, 0)
    values = np.stack([split(to_unit(plane), side) @ rows.T for plane in planes])
    if noise:
        values += noise * stream(seed, "test").standard_normal(values.shape, np.float32)
    return Measurements(layout, values, own)


def _own_matrix(matrix: ArrayLike) -> tuple[np.ndarray, int]:
    """Return a user's matrix, and the side of its blocks."""
    shape = np.shape(matrix)
    side = math.isqrt(shape[1]) if len(shape) == 2 else 0
    if not (2 <= side <= MAX_BLOCK and 1 <= shape[0] <= shape[1] == side**2):
        raise InputError(
            f"matrix: has shape {shape}, but needs (M, side²), with a side from 2 to {MAX_BLOCK} "
            "and M at most side²"
        )
    return _numbers(matrix, "matrix"), side


def _numbers(values: ArrayLike, source: str | Path) -> np.ndarray:
    found = np.asarray(values)
    if found.dtype.kind not in "biuf" or not (np.abs(found) < 1e30).all():
        raise InputError(f"{source}: holds something other than finite real numbers")
    return found.astype(np.float32, copy=False)
