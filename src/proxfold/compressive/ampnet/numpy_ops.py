"""The operations of ``keras.ops`` on images, in NumPy and in single precision.

Importing TensorFlow would take longer than recovering most images.
"""

from types import SimpleNamespace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import blas

from proxfold.core import ops

_STRIP_PIXELS = 4096
"""The patches of this many pixels stay in the processor's cache until they are multiplied."""


def _conv(features: np.ndarray, kernel: np.ndarray, padding: str = "valid") -> np.ndarray:
    size, outputs = len(kernel), kernel.shape[-1]
    matrix = kernel.reshape(-1, outputs)
    if size == 1:
        return (features.reshape(-1, len(matrix)) @ matrix).reshape(*features.shape[:3], outputs)
    if padding == "same":
        features = _bordered(features, size // 2)
    # A patch's rows are those of the patches above and below it, so each is gathered only once.
    runs = sliding_window_view(features, (1, 1, size, features.shape[3]))[:, :, :, 0, 0, 0]
    (batch, height, width), parts = runs.shape[:3], np.split(matrix, size)
    result = np.empty((batch, height - size + 1, width, outputs), np.float32)
    rows = -(-_STRIP_PIXELS // width)
    for image, target in zip(runs, result, strict=True):
        for top in range(0, len(target), rows):
            strip = image[top : top + rows + size - 1].reshape(-1, len(parts[0]))
            sums = target[top : top + rows].reshape(-1, outputs)
            for down, part in enumerate(parts):
                shifted = strip[down * width : down * width + len(sums)]
                blas.sgemm(1.0, part.T, shifted.T, float(down > 0), sums.T, overwrite_c=True)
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
