"""NumPy under the names of ``keras.ops``, so that a trained covariance network needs no TensorFlow.

The networks take their operations as an argument. One run takes NumPy some hundredths of a second;
importing TensorFlow and compiling would take a hundred times as long.
"""

from types import SimpleNamespace

import numpy as np

from proxfold.core import ops


def _segment_sum(values: np.ndarray, segments: np.ndarray, count: int) -> np.ndarray:
    size = values[0].size
    bins = segments if size == 1 else (segments[:, None] * size + np.arange(size)).ravel()
    return np.bincount(bins, values.ravel(), count * size).reshape(count, *values.shape[1:])


# Double precision costs little here, and makes the calls blind to the order of the shots.
NUMPY = SimpleNamespace(
    **vars(ops.NUMPY),
    convert_to_tensor=lambda values, dtype: np.asarray(values, float),
    segment_sum=_segment_sum,
)
