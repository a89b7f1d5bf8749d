"""Pixel values: between whole numbers and floats with white at 1, and from colour to grey."""

import logging

import numpy as np

_OVERSHOOT = 0.02
"""Values this little beyond black or white are ripples, and not worth a warning."""


def to_unit(pixels: np.ndarray) -> np.ndarray:
    """Return single-precision values with white at 1."""
    return pixels.astype(np.float32) / (
        1 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max
    )


def to_depth(values: np.ndarray, dtype: str) -> np.ndarray:
    """Undo ``to_unit``, clipping to black and white."""
    values = values.clip(0, 1)
    return (values if dtype == "float32" else np.rint(values * np.iinfo(dtype).max)).astype(dtype)


def warn_of_clipping(values: np.ndarray, white: float = 1.0) -> None:
    """Log how much of an image ``to_depth`` will clip, given the value that 1 stands for."""
    above, below = np.mean(values > 1 + _OVERSHOOT), np.mean(values < -_OVERSHOOT)
    for share, side, extreme in ((above, "white", values.max()), (below, "black", values.min())):
        if share:
            logging.getLogger("proxfold").warning(
                f"{100 * share:.3g}% of the pixels lie beyond {side} and are clipped: white is "
                f"{white:.4g}, and they reach {white * extreme:.4g}. A .npy file keeps them."
            )


def luminance(pixels: np.ndarray) -> np.ndarray:
    """Return whole-number pixels in grey, with the weights of ITU-R BT.601."""
    planes = np.atleast_3d(pixels)
    if planes.shape[2] < 3:
        return planes[:, :, 0]
    return ((planes[:, :, :3] @ np.array([19595, 38470, 7471]) + 2**15) >> 16).astype(pixels.dtype)
