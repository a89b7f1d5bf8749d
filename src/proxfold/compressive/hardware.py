"""Works out which axis of a laboratory's arrays is which."""

import math

import numpy as np
from numpy.typing import ArrayLike

from proxfold.base.errors import InputError
from proxfold.compressive.sensing.blocks import grid_of

Shape = tuple[int, int]


def numbers(values: ArrayLike, source: object) -> np.ndarray:
    """Return an array of finite numbers, which may be complex."""
    found = np.asarray(values)
    if found.dtype.kind not in "biufc" or not found.size or not (np.abs(found) < 1e30).all():
        raise InputError(f"{source}: holds something other than finite numbers")
    return found


def flat_masks(
    masks: ArrayLike, image: Shape | None, readings: tuple[int, ...] | None = None
) -> tuple[np.ndarray, Shape]:
    """Return masks in the shape (M, N), and their height and width.

    Args:
        masks: Of shape (M, height, width) or (M, N). M may come last, as it does in MATLAB.
        image: Its height and width, if known. Flattened masks of that many pixels cover it.
        readings: The shape of y, if there is one already.
    """
    found = np.asarray(masks)
    if found.dtype.kind not in "biufc" or found.ndim not in (2, 3) or not found.size:
        raise InputError(
            f"masks: must be numbers of shape (M, height, width) or (M, pixels), not {found.shape}"
        )
    if readings and len(found) not in readings and found.shape[-1] in readings:
        found = np.moveaxis(found, -1, 0)
    if found.ndim == 3:
        return found.reshape(len(found), -1), (found.shape[1], found.shape[2])
    pixels, side = found.shape[1], math.isqrt(found.shape[1])
    square = side**2 == pixels
    if image and math.prod(image) == pixels:
        blocks = (math.prod(grid_of(image, side)), len(found))
        if not (square and readings and readings[-2:] == blocks):
            return found, image
    if not square:
        raise InputError(
            f"masks: have shape {found.shape}, and {pixels} pixels are neither a square nor the "
            "image's size; give the size, or masks of shape (M, height, width)"
        )
    return found, (side, side)


def arranged_readings(
    readings: np.ndarray, masks: int | None, image: Shape, block: Shape
) -> tuple[np.ndarray, tuple[int, ...]]:
    """Return y in the shape (channels, blocks, M), and the axis of channels that the image gets.

    Without the number of masks, M is the length of y's longer axis.
    """
    blocks, shape = math.prod(grid_of(image, block)), readings.shape
    masks = masks or max(shape, default=1)
    if shape[-2:] == (blocks, masks) and len(shape) <= 3:
        return readings.reshape(-1, blocks, masks), shape[:-2]
    if blocks > 1:
        raise InputError(
            f"measurements: have shape {shape}, but an image {image[1]} wide and {image[0]} high "
            f"needs {blocks, masks}: one row for each block of {block[1]} × {block[0]}"
        )
    if len(shape) not in (1, 2) or masks not in shape:
        raise InputError(
            f"measurements: have shape {shape}, but {masks} masks need ({masks},), or "
            f"({masks}, channels)"
        )
    if shape == (masks, masks):
        raise InputError(
            f"measurements: have shape {shape}, so either axis could be the masks'; give them as "
            f"(channels, 1, {masks})"
        )
    rows = (readings.T if shape[0] == masks else readings).reshape(-1, 1, masks)
    return rows, (len(rows),) if len(rows) > 1 else ()
