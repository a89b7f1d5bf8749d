"""Measurements of an image: simulating them, taking them from hardware, and their file."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from proxfold.base.archive import Format
from proxfold.base.errors import InputError
from proxfold.base.streams import stream
from proxfold.compressive.hardware import arranged_readings, flat_masks, numbers, shown_patterns
from proxfold.compressive.layout import Layout, check_declared
from proxfold.compressive.pictures import Appearance, read_with_appearance
from proxfold.compressive.pixels import to_unit
from proxfold.compressive.sensing.blocks import MAX_BLOCK, sides, split
from proxfold.compressive.sensing.masks import own_sensor, real_parts, transform_sensor
from proxfold.compressive.sensing.patterns import Patterns, covering_shape
from proxfold.compressive.sensing.sensor import DenseSensor, Sensor, gaussian_sensor, rows_at

FORMAT = Format("proxfold measurements", version=2)


@dataclass(frozen=True, eq=False)
class Measurements:
    """y = Ax + n for each block of each channel, with white at 1 if white is known.

    Attributes:
        layout: What was measured.
        values: Of shape (channels, blocks, M), with the blocks in reading order.
        matrix: A user's own masks, of shape (M, N).
        patterns: Masks by name. Without these or a matrix, A is the Gaussian one.
        profile: The image's ICC colour profile.
    """

    layout: Layout
    values: np.ndarray
    matrix: np.ndarray | None = None
    patterns: Patterns | None = None
    profile: bytes | None = None

    @cached_property
    def sensor(self) -> Sensor:
        """A with orthonormal rows."""
        if self.patterns:
            return transform_sensor(self.patterns.multiples(self.layout.form))
        if self.matrix is not None:
            return own_sensor(self.matrix, sides(self.layout.block))
        return self._gaussian

    @property
    def readings(self) -> np.ndarray:
        """The values as real numbers: a complex one is two."""
        return real_parts(self.values, 2)

    @property
    def appearance(self) -> Appearance:
        """The colour profile and the resolution, for ``write_picture``."""
        return Appearance(self.profile, self.layout.dpi)

    @property
    def _gaussian(self) -> DenseSensor:
        return gaussian_sensor(self.layout.seed, self.values.shape[2], sides(self.layout.block)[0])

    def device_masks(self) -> tuple[Iterator[np.ndarray], int]:
        """Return masks that measure the same, in parts, and their number.

        Named patterns come as pairs of masks from 0 to 1, which a mirror device can show.
        """
        if self.patterns:
            return self.patterns.mirror_masks(), self.patterns.masks("pairs")
        matrix = self._gaussian.matrix if self.matrix is None else self.matrix
        return iter([matrix.reshape(-1, *sides(self.layout.block))]), len(matrix)

    @classmethod
    def from_hardware(
        cls,
        values: ArrayLike,
        matrix: ArrayLike | None = None,
        shape: tuple[int, int] | None = None,
        *,
        patterns: str | None = None,
        indices: ArrayLike | None = None,
        form: str | None = None,
        white: float | None = None,
        noise: float | None = None,
        offset: float | None = None,
    ) -> Self:
        """Take measurements that were made elsewhere. What is not given is estimated later.

        Args:
            values: Of shape (M,) or (M, channels). For blocks, (blocks, M) or (channels, blocks,
                M), in reading order; those at the bottom and right may reach beyond the image.
            matrix: The masks, of shape (M, height, width), or (M, N) if flattened row by row.
            shape: The image's height and width, where the masks do not give them.
            patterns: The name of the masks, in place of the matrix.
            indices: Of those patterns, if they were not the first in their order.
            form: In which they were shown: ``signed``, ``binary`` or ``pairs``.
            white: The pixel value of white, in the unit for which values = masks · pixels.
            noise: The standard deviation of the noise, in the unit of the values.
            offset: A constant in all values, such as a detector's dark signal.
        """
        if white is not None and not 0 < white < math.inf:
            raise InputError(f"white must be a positive number, got {white}")
        if (matrix is None) == (patterns is None):
            raise InputError("give either the masks or the name of the patterns")
        if patterns is None and (indices is not None or form):
            raise InputError("indices and a form go with named patterns, not with masks")
        found = numbers(values, "measurements")
        found = found.astype(np.result_type(found, np.float64))
        masks, named, details = None, None, dict[str, Any]()
        if patterns is None:
            masks, block = flat_masks(np.asarray(matrix), shape, found.shape)
            found, channels = arranged_readings(found, len(masks), shape or block, block)
            if np.iscomplexobj(found) != np.iscomplexobj(masks):
                raise InputError("the measurements and the masks must both be real or both complex")
        elif shape is None:
            raise InputError("named patterns need the image's size")
        else:
            found, channels = arranged_readings(found, None, shape, block := shape)
            named, form = shown_patterns(found, patterns, shape, indices, form)
            details = {"patterns": named.family, "form": form}
        unit = white or 1.0
        layout = Layout.checked(
            "measurements",
            shape=(*(shape or block), *channels),
            dtype="float32",
            block=block,
            noise=None if noise is None else noise / unit,
            offset=None if offset is None else offset / unit,
            white=white,
            simulated=False,
            **details,
        )
        return cls(layout, found / unit, masks, named)

    def save(self, path: str | Path) -> None:
        """Write a file, which holds the checksum of a Gaussian matrix or all of a user's."""
        header: dict[str, Any] = {"layout": self.layout.model_dump(mode="json")}
        arrays = {"values": self.values}
        if self.profile:
            arrays["profile"] = np.frombuffer(self.profile, np.uint8)
        if self.patterns:
            arrays["indices"] = self.patterns.indices
        elif self.matrix is not None:
            arrays["matrix"] = self.matrix
        else:
            header["matrix_sha256"] = self._gaussian.sha256
        FORMAT.save(Path(path), header, arrays)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a file, and verify that this machine makes the same matrix."""
        header, arrays = FORMAT.load(Path(path), lambda *parts: check_declared(path, *parts))
        layout = Layout.checked(path, **header["layout"])
        values, matrix, patterns = numbers(arrays["values"], path), arrays.get("matrix"), None
        profile = arrays["profile"].tobytes() if "profile" in arrays else None
        if layout.patterns:
            patterns = Patterns.stored(layout.patterns, sides(layout.block), arrays["indices"])
            fits = patterns.masks(layout.form) == real_parts(values, 2).shape[2]
        else:
            fits = np.iscomplexobj(values) == (matrix is not None and np.iscomplexobj(matrix))
        if not fits or (matrix is not None and matrix.dtype.kind not in "biufc"):
            raise InputError(f"{path}: damaged measurements file, the masks do not fit the values")
        loaded = cls(layout, values, matrix, patterns, profile)
        gaussian = matrix is None and patterns is None
        if gaussian and loaded._gaussian.sha256 != header.get("matrix_sha256"):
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
    patterns: str | None = None,
    indices: ArrayLike | None = None,
) -> Measurements:
    """Measure an image. Its bottom and right are mirrored to fill whole masks.

    Args:
        image: A file, or pixels of shape (height, width[, channels]): uint8, uint16, or floats from
            0 to 1.
        rate: Measurements for each pixel, M / N.
        block: The side of a block of the Gaussian matrix; 64 unless given.
        noise: The standard deviation of Gaussian noise on each measurement, with white at 1.
        seed: Of the matrix and of the noise.
        matrix: Your own masks, (M, height, width) or (M, N), in place of the rate and the block.
        patterns: The name of patterns over the whole image, in place of the Gaussian matrix.
        indices: Of those patterns, in place of the rate.
    """
    _check_choice(rate, block, matrix, patterns, indices)
    is_file = isinstance(image, str | Path)
    pixels, look = (
        read_with_appearance(str(image)) if is_file else (np.asarray(image), Appearance())
    )
    floats = pixels.dtype.kind == "f"
    dtype = "float32" if floats else pixels.dtype.name
    layout = Layout.checked(
        "sense", shape=pixels.shape, dtype=dtype, block=1, noise=noise, seed=seed
    )
    if floats and not -1e-6 <= pixels.min() <= pixels.max() <= 1 + 1e-6:
        raise InputError("an image of floats must have values from 0 to 1")
    own, named, size = None, None, (layout.shape[0], layout.shape[1])
    if patterns:
        size = covering_shape(patterns, size)
        named = (
            Patterns.at_rate(patterns, size, rate or 1)
            if indices is None
            else Patterns.listed(patterns, size, indices)
        )
    elif matrix is not None:
        own, size = flat_masks(numbers(matrix, "masks"), size)
    else:
        size = sides(block or MAX_BLOCK)
    changes = {"block": size, "patterns": named and named.family, "dpi": look.dpi}
    layout = Layout.checked("sense", **layout.model_dump() | changes)
    planes = (split(to_unit(plane), size) for plane in np.moveaxis(np.atleast_3d(pixels), 2, 0))
    if named:
        values = np.stack([named.measure(blocks) for blocks in planes])
    else:
        count = rows_at(rate or 1, size[0])
        rows = gaussian_sensor(seed, count, size[0]).matrix if own is None else own
        values = np.stack([blocks @ rows.T for blocks in planes])
    if noise:
        parts = values.view(values.real.dtype)
        parts += noise * stream(seed, "test").standard_normal(parts.shape, np.float32)
    return Measurements(layout, values, own, named, look.profile)


def _check_choice(
    rate: float | None, block: int | None, matrix: object, patterns: str | None, indices: object
) -> None:
    if matrix is not None and (rate, block, patterns) != (None, None, None):
        raise InputError("a matrix fixes the rate, the block and the patterns; give none with it")
    if indices is not None and (patterns is None or rate is not None):
        raise InputError("indices go with named patterns, and take the place of the rate")
    if patterns and block is not None:
        raise InputError("named patterns cover the whole image; give no block with them")
    if matrix is None and indices is None and (rate is None or not 0 < rate <= 1):
        raise InputError(f"rate must be above 0 and at most 1, got {rate}")
    if block is not None and not 2 <= block <= MAX_BLOCK:
        raise InputError(f"block must be from 2 to {MAX_BLOCK}, got {block}")
