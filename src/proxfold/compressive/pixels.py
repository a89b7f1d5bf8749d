"""Pixel values: between whole numbers and floats with white at 1, and from colour to grey."""

import numpy as np


def to_unit(pixels: np.ndarray) -> np.ndarray:
    """Return single-precision values with white at 1."""
    return pixels.astype(np.float32) / (
        1 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max
    )


def to_depth(values: np.ndarray, dtype: str) -> np.ndarray:
    """Undo ``to_unit``, clipping to black and white."""
    values = values.clip(0, 1)
    return (values if dtype == "float32" else np.rint(values * np.iinfo(dtype).max)).astype(dtype)


def luminance(pixels: np.ndarray) -> np.ndarray:
    """Return whole-number pixels in grey, with the weights of ITU-R BT.601."""
    planes = np.atleast_3d(pixels)
    if planes.shape[2] < 3:
        return planes[:, :, 0]
    return ((planes[:, :, :3] @ np.array([19595, 38470, 7471]) + 2**15) >> 16).astype(pixels.dtype)
