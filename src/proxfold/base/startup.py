"""Settings that TensorFlow and JAX read from the environment, for only as long as that takes."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def environment(**defaults: str) -> Iterator[None]:
    """Set those of these variables that the user has not, and remove them afterwards."""
    added = {name: value for name, value in defaults.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


@contextmanager
def quiet_import() -> Iterator[None]:
    """Make TensorFlow quiet and quick to import."""
    collecting = gc.isenabled()
    # Not collecting garbage takes a quarter off the import.
    gc.disable()
    try:
        # oneDNN, which is on by default for many Intel processors, made some of our small
        # convolutions hundreds of times slower.
        with environment(TF_CPP_MIN_LOG_LEVEL="3", TF_ENABLE_ONEDNN_OPTS="0"):
            yield
    finally:
        if collecting:
            gc.enable()
