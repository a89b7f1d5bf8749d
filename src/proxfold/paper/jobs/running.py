"""What every script runs inside: a log, a lock, and a folder that appears whole or not at all."""

import json
import logging
import os
import resource
import shutil
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from filelock import FileLock

from proxfold.base.errors import ProxfoldError
from proxfold.base.settings import Settings

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Task(Generic[S]):
    """A job as its script sees it.

    Attributes:
        settings: The job's own slice of the configuration.
        paths: The inputs by name. An earlier job is its folder.
        out: The empty folder to fill.
        checkpoint: A file that outlives an interruption, and is removed on success.
    """

    settings: S
    paths: Mapping[str, list[Path]]
    out: Path
    checkpoint: Path

    def input(self, name: str) -> Path:
        """Return an input that is one path."""
        (path,) = self.paths[name]
        return path


def run(snakemake: Any, settings: type[S], work: Callable[[Task[S]], None]) -> None:
    """Do a job's work, unless another process has done it in the meantime."""
    order, folder = json.loads(snakemake.params.order), Path(snakemake.output[0])
    scratch = folder.parent / ".work" / f"{folder.name}.d"
    scratch.mkdir(parents=True, exist_ok=True)
    logger = _start_log(Path(snakemake.log[0]), folder.name)
    os.environ["TF_NUM_INTRAOP_THREADS"] = str(snakemake.threads)
    os.environ["TF_NUM_INTEROP_THREADS"] = "1"
    task = Task(
        settings.model_validate(order["settings"]),
        {name: [Path(path) for path in paths] for name, paths in order["inputs"].items()},
        scratch / "out",
        scratch / "checkpoint.npz",
    )
    with FileLock(scratch.with_suffix(".lock")):
        if not (folder / "job.json").exists():
            shutil.rmtree(task.out, ignore_errors=True)
            task.out.mkdir(parents=True)
            try:
                work(task)
            except ProxfoldError as error:
                logger.error("error: %s", error)
                sys.exit(1)
            except Exception:
                logger.error(traceback.format_exc())
                sys.exit(1)
            (task.out / "job.json").write_text(json.dumps(order | _usage(), indent=2))
            task.out.rename(folder)
        shutil.rmtree(scratch, ignore_errors=True)


def _start_log(path: Path, name: str) -> logging.Logger:
    """Send all output to the log, and our own lines to the terminal as well."""
    terminal = logging.StreamHandler(os.fdopen(os.dup(sys.stderr.fileno()), "w"))
    terminal.setFormatter(logging.Formatter(f"{name}: %(message)s"))
    with path.open("a") as log:
        os.dup2(log.fileno(), sys.stdout.fileno())
        os.dup2(log.fileno(), sys.stderr.fileno())
    logger = logging.getLogger("proxfold")
    logger.handlers = [terminal, logging.StreamHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    return logger


def _usage() -> dict[str, float]:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return {"cpu_s": round(time.process_time(), 1), "peak_memory_mb": round(peak / megabyte)}
