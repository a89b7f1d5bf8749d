"""Works out what a laboratory's arrays hold: which axis is which, and which patterns were shown."""

import math
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from proxfold.base.errors import InputError
from proxfold.compressive.sensing.blocks import grid_of
from proxfold.compressive.sensing.masks import real_parts
from proxfold.compressive.sensing.patterns import Form, Patterns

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


def shown_patterns(
    values: np.ndarray, family: str, shape: Shape, indices: Any, form: str | None
) -> tuple[Patterns, Form]:
    """Return the patterns that gave these values, and the form in which they were shown."""
    one = Patterns.first(family, shape, 1)
    asked = form or _form_of(values, one.family)
    shown = next((known for known in get_args(Form) if known == asked), None)
    if shown is None:
        raise InputError(f"form must be one of {', '.join(get_args(Form))}, got {form!r}")
    if np.iscomplexobj(values) and (one.family, shown) != ("fourier", "signed"):
        raise InputError("complex measurements need Fourier patterns of the form signed")
    count = real_parts(values, 2).shape[2]
    named = (
        Patterns.first(family, shape, -(-count // one.masks(shown)))
        if indices is None
        else Patterns.listed(family, shape, indices)
    )
    if named.masks(shown) != count:
        raise InputError(
            f"measurements: there are {count} real values, but {len(named.indices)} {named.family} "
            f"patterns of the form {shown} give {named.masks(shown)}"
        )
    return named, shown


def _form_of(readings: np.ndarray, family: str) -> Form:
    """Tell the form of the masks from their readings, of shape (..., M).

    Only signed patterns give readings of both signs. Complementary pairs have an even sum, and
    binary masks pass about half the light.
    """
    series = readings.reshape(-1, readings.shape[-1]).sum(axis=0)
    if np.iscomplexobj(series) or np.mean(series < 0) > 0.25 or len(series) < 8:
        return "signed"
    halved = abs(np.median(series) / series.max() - 0.5) < 0.125 if series.max() > 0 else False
    if len(series) % 2 == 0:
        sums, differences = series[::2] + series[1::2], series[::2] - series[1::2]
        if np.std(sums[1:]) < 0.3 * np.std(differences[1:]) or (family == "haar" and not halved):
            return "pairs"
    # A second reading near zero may be that of the mask that is all off, in noisy pairs.
    if halved and series[1] > 0.2 * series.max():
        return "binary"
    if np.mean(series > 0.01 * series.max()) < 0.5:
        return "signed"
    raise InputError(
        "measurements: hardly any is negative, and they do not show how the patterns were shown; "
        "give the form: binary (0/1 masks), pairs, or signed (±1, with an offset)"
    )
