"""Settings of the process that must be in place before TensorFlow loads."""

import gc
import os


def prepare_process() -> None:
    """Make TensorFlow quiet and quick to import."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # oneDNN, which is on by default for many Intel processors, made some of our small convolutions
    # hundreds of times slower.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    # Collecting garbage less often takes a quarter off the import.
    gc.set_threshold(200_000)
