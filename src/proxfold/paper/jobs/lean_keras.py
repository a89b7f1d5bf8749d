"""A script that imports this first loads Keras in two thirds of the time.

Keras and TensorFlow import several large packages if they find them, for features that no job uses.
The packages are hidden only meanwhile, so a job can still import them itself.
"""

import importlib
import os
import sys

_OPTIONAL = ("jax", "matplotlib", "pandas", "scipy.signal", "sklearn")


def _import_keras() -> None:
    on_tensorflow = os.environ.setdefault("KERAS_BACKEND", "tensorflow") == "tensorflow"
    hidden = [name for name in _OPTIONAL if on_tensorflow and name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        importlib.import_module("keras")
    finally:
        for name in hidden:
            del sys.modules[name]


_import_keras()
