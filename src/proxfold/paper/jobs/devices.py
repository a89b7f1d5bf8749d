"""Gives each job its threads, and a GPU of its own if its rule asks for one."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from proxfold.base.errors import ProxfoldError


def limit_threads(threads: int) -> None:
    """Size the pools of TensorFlow and JAX, which Snakemake's ``threads`` does not reach."""
    os.environ.update(TF_NUM_INTRAOP_THREADS=str(threads), TF_NUM_INTEROP_THREADS="1")
    os.environ["PJRT_NPROC"] = str(threads)


def visible_gpus() -> list[str]:
    """Return the GPUs that this process may use, as ``CUDA_VISIBLE_DEVICES`` names them."""
    names = os.environ.get("CUDA_VISIBLE_DEVICES")
    if names is None and shutil.which("nvidia-smi"):
        query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
        listing = subprocess.run(query, capture_output=True, text=True)
        names = "" if listing.returncode else listing.stdout
    gpus = [name for name in (names or "").replace(",", " ").split() if name != "-1"]
    if not gpus:
        raise ProxfoldError("found no GPU; add --resources gpu=0 to train on the CPU")
    return gpus


@contextmanager
def reserved_gpu(locks: Path) -> Iterator[str]:
    """Wait for a GPU that no other job holds, and hide the others. Slurm has done so already."""
    gpus = visible_gpus()
    if "SLURM_JOB_GPUS" in os.environ or "SLURM_STEP_GPUS" in os.environ:
        yield gpus[0]
        return
    while True:
        for gpu in gpus:
            lock = FileLock(locks / f"{os.uname().nodename}-gpu-{gpu.replace('/', '-')}.lock")
            with suppress(Timeout):
                lock.acquire(blocking=False)
            if lock.is_locked:
                os.environ["CUDA_VISIBLE_DEVICES"] = gpu
                try:
                    yield gpu
                finally:
                    lock.release()
                return
        time.sleep(1)


@contextmanager
def device(wants_gpu: bool, locks: Path) -> Iterator[str]:
    """Set up the job's device before its first computation, and yield the device's name."""
    if not wants_gpu:
        os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
        yield "CPU"
        return
    with reserved_gpu(locks):
        from proxfold.core.backend import gpu_name

        name = gpu_name()
        if name is None:
            extra = "gpu-jax" if os.environ.get("KERAS_BACKEND") == "jax" else "gpu"
            raise ProxfoldError(f"Keras finds no GPU; install proxfold's `{extra}` extra")
        yield name
