"""The one place that knows which Keras backend runs, and compiles for it."""

import functools
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
from keras import ops

from proxfold.core.ops import Tensor

__all__ = ["Tensor", "array", "compiled", "gpu_name", "keras", "ops", "tensor"]


def compiled(function: Callable[..., Any], *, fuse: bool = False) -> Callable[..., Any]:
    """Compile a pure function of tensors, once for each shape of its arguments.

    Args:
        function: Takes tensors or arrays. A Python number as an argument compiles it anew.
        fuse: Ask TensorFlow for XLA, which pays where elementwise work dominates. JAX always fuses.
    """
    if keras.backend.backend() == "jax":
        import jax

        return jax.jit(function)
    import tensorflow as tf

    # As a partial it is counted by itself, and many solvers raise no false alarm of retracing.
    return tf.function(functools.partial(function), autograph=False, jit_compile=fuse)


def tensor(values: Any) -> Tensor:
    """Return values as a float32 tensor, which outlives any graph that is being traced."""
    if keras.backend.backend() == "jax":
        from jax import ensure_compile_time_eval as outside_graphs
    else:
        from tensorflow import init_scope as outside_graphs  # type: ignore[no-redef]
    with outside_graphs():
        return ops.convert_to_tensor(np.asarray(values, np.float32))


def array(values: Tensor) -> np.ndarray:
    """Return a tensor as a NumPy array, which may be read-only."""
    return np.asarray(values)


def gpu_name() -> str | None:
    """Return the name of the GPU that the backend computes on, if there is one."""
    if keras.backend.backend() == "jax":
        import jax

        return next((d.device_kind for d in jax.devices() if d.platform == "gpu"), None)
    import tensorflow as tf

    details = map(tf.config.experimental.get_device_details, tf.config.list_physical_devices("GPU"))
    return next((gpu.get("device_name", "GPU") for gpu in details), None)
