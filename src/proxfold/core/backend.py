"""The one place that imports Keras, knows which backend runs, and sets that backend up."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from proxfold.base.startup import environment, quiet_import
from proxfold.core.ops import Tensor

with quiet_import():
    import keras
    from keras import ops

__all__ = ["Tensor", "array", "compiled", "gpu_name", "keras", "ops", "start", "tensor"]

_ON_JAX = keras.backend.backend() == "jax"

if _ON_JAX:
    import jax
else:
    import tensorflow as tf


@functools.cache
def start() -> None:
    """Set the backend up. All that computes with it calls this first.

    Recent GPUs would round the factors of products to TF32's 10 bits, which ruins covnet's
    gradients and raises no error. Both backends would also reserve most of a GPU's memory.
    """
    with environment(TF_FORCE_GPU_ALLOW_GROWTH="true", XLA_PYTHON_CLIENT_PREALLOCATE="false"):
        if _ON_JAX:
            jax.config.update("jax_default_matmul_precision", "float32")
            jax.devices()
        else:
            tf.config.experimental.enable_tensor_float_32_execution(False)
            tf.config.list_logical_devices()


def compiled(function: Callable[..., Any], *, fuse: bool = False) -> Callable[..., Any]:
    """Compile a pure function of tensors, once for each shape of its arguments.

    Args:
        function: Takes tensors or arrays. A Python number as an argument compiles it anew.
        fuse: Ask TensorFlow for XLA, which pays where elementwise work dominates. JAX always fuses.
    """
    if _ON_JAX:
        graph = jax.jit(function)
    else:
        # As a partial it is counted by itself, and many networks raise no false alarm of retracing.
        graph = tf.function(functools.partial(function), autograph=False, jit_compile=fuse)

    def run(*arguments: Any) -> Any:
        start()
        return graph(*arguments)

    return run


def through_numpy(
    function: Callable[..., np.ndarray],
    gradients: Callable[..., Sequence[np.ndarray]],
    arguments: Sequence[Tensor],
    shape: tuple[int, ...],
) -> Tensor:
    """Apply a function of NumPy arrays to tensors, so that it can be trained through.

    Args:
        function: Maps the arguments, which have the sets first, to (sets, *shape).
        gradients: Maps the result's gradient, the result and the arguments to their gradients.
        arguments: Tensors.
        shape: Of one set's result.
    """

    def call(plain: Callable[..., Any], inputs: Sequence[Tensor], shapes: list[Any]) -> Any:
        def single(*values: Any) -> list[np.ndarray]:
            return [np.asarray(part, np.float32) for part in plain(*map(np.asarray, values))]

        if _ON_JAX:
            results = [jax.ShapeDtypeStruct(each, np.float32) for each in shapes]
            return jax.pure_callback(single, results, *inputs)
        parts = tf.numpy_function(single, inputs, [tf.float32] * len(shapes), stateful=False)
        return list(map(tf.ensure_shape, tf.nest.flatten(parts), shapes, strict=True))

    @ops.custom_gradient
    def differentiable(*inputs: Tensor) -> Any:
        (result,) = call(lambda *a: [function(*a)], inputs, [(inputs[0].shape[0], *shape)])

        def backward(upstream: Tensor) -> Any:
            return tuple(call(gradients, [upstream, result, *inputs], [a.shape for a in inputs]))

        return result, backward

    return differentiable(*arguments)


def tensor(values: Any) -> Tensor:
    """Return values as a float32 tensor, which outlives any graph that is being traced."""
    with jax.ensure_compile_time_eval() if _ON_JAX else tf.init_scope():
        start()
        return ops.convert_to_tensor(np.asarray(values, np.float32))


def array(values: Tensor) -> np.ndarray:
    """Return a tensor as a NumPy array, which may be read-only."""
    return np.asarray(values)


def gpu_name() -> str | None:
    """Return the name of the GPU that the backend computes on, if there is one."""
    start()
    if _ON_JAX:
        return next((d.device_kind for d in jax.devices() if d.platform == "gpu"), None)
    details = map(tf.config.experimental.get_device_details, tf.config.list_physical_devices("GPU"))
    return next((gpu.get("device_name", "GPU") for gpu in details), None)
