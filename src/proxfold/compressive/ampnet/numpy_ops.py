"""The operations of ``keras.ops`` on images, in NumPy and in single precision.

Importing TensorFlow would take longer than recovering most images.
"""

from types import SimpleNamespace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from proxfold.core import ops

_STRIP_VALUES = 2**16
"""Patches of this many values stay in the processor's cache until they are multiplied."""


def _conv(features: np.ndarray, kernel: np.ndarray, padding: str = "valid") -> np.ndarray:
    size, outputs = len(kernel), kernel.shape[-1]
    matrix = kernel.reshape(-1, outputs)
    if size == 1:
        return (features.reshape(-1, len(matrix)) @ matrix).reshape(*features.shape[:3], outputs)
    if padding == "same":
        features = _bordered(features, size // 2)
    windows = sliding_window_view(features, (1, size, size, features.shape[3]))
    patches = windows[:, :, :, 0, 0]
    result = np.empty((*patches.shape[:3], outputs), np.float32)
    rows = -(-_STRIP_VALUES // (patches.shape[2] * len(matrix)))
    for image, target in zip(patches, result, strict=True):
        for top in range(0, len(image), rows):
            strip = image[top : top + rows].reshape(-1, len(matrix))
            np.matmul(strip, matrix, out=target[top : top + rows].reshape(-1, outputs))
    return result


def _average_pool(values: np.ndarray, size: int, stride: int, padding: str = "valid") -> np.ndarray:
    def sums(values: np.ndarray) -> np.ndarray:
        if padding == "same":
            values = _bordered(values, size // 2)
        height, width = (length - size + 1 for length in values.shape[1:3])
        rows = sum(values[:, shift : shift + height : stride] for shift in range(size))
        return sum(rows[:, :, shift : shift + width : stride] for shift in range(size))  # type: ignore

    return sums(values) / sums(np.ones_like(values[:1, :, :, :1]))


def _resize(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Interpolate linearly between the centres of pixels."""
    for axis in (2, 1):
        old, new = image.shape[axis], size[axis - 1]
        places = np.clip((np.arange(new) + 0.5) * old / new - 0.5, 0, old - 1)
        before = image.take(np.floor(places).astype(int), axis)
        after = image.take(np.ceil(places).astype(int), axis)
        image = before + (after - before) * np.float32(places % 1).reshape(-1, *[1] * (3 - axis))
    return image


def _bordered(values: np.ndarray, margin: int) -> np.ndarray:
    batch, height, width, channels = values.shape
    result = np.zeros((batch, height + 2 * margin, width + 2 * margin, channels), np.float32)
    result[:, margin:-margin, margin:-margin] = values
    return result


NUMPY = SimpleNamespace(
    **vars(ops.NUMPY),
    average_pool=_average_pool,
    conv=_conv,
    convert_to_tensor=np.asarray,
    image=SimpleNamespace(resize=_resize),
)
