"""What every script runs inside: a log, a lock, and a folder that appears whole or not at all."""

import gc
import json
import logging
import os
import shutil
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from filelock import FileLock

from proxfold.base.errors import ProxfoldError
from proxfold.base.settings import Settings
from proxfold.paper.jobs.code import code_of
from proxfold.paper.jobs.contents import Contents
from proxfold.paper.jobs.devices import device, limit_threads
from proxfold.paper.jobs.provenance import provenance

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
    folder = Path(snakemake.output[0])
    scratch = folder.parent / ".work" / f"{folder.name}.d"
    logger = _start_log(Path(snakemake.log[0]), folder.name)
    limit_threads(snakemake.threads)
    try:
        with FileLock(scratch.with_suffix(".lock")):
            if not (folder / "job.json").exists():
                _make(snakemake, settings, work, scratch).rename(folder)
            shutil.rmtree(scratch, ignore_errors=True)
    except Exception as error:
        known = isinstance(error, ProxfoldError | OSError)
        logger.error(f"error: {error}" if known else traceback.format_exc())
        sys.exit(1)
    # Python would spend a second on collecting TensorFlow's objects before it exits.
    gc.freeze()


def _make(
    snakemake: Any, settings: type[S], work: Callable[[Task[S]], None], scratch: Path
) -> Path:
    """Fill a folder under the scratch folder, and return it."""
    order, store = json.loads(snakemake.params.order), scratch.parents[2]
    code = code_of(Path(snakemake.scriptdir) / f"{snakemake.wildcards.script}.py")
    if code.digest != order["code"]:
        raise _edited("the job's code")
    task = Task(
        settings.model_validate(order["settings"]),
        {name: [Path(path) for path in paths] for name, paths in order["inputs"].items()},
        scratch / "out",
        scratch / "checkpoint.npz",
    )
    shutil.rmtree(task.out, ignore_errors=True)
    task.out.mkdir(parents=True)
    with device(bool(snakemake.resources.get("gpu")), store / ".locks") as name:
        work(task)
    contents = Contents(store / "contents.json")
    for path, digest in order["contents"].items():
        if contents.digest(Path(path)) != digest:
            task.checkpoint.unlink(missing_ok=True)
            raise _edited(path)
    record = order | {"versions": code.versions} | provenance(name)
    (task.out / "job.json").write_text(json.dumps(record, indent=2))
    return task.out


def _edited(what: str) -> ProxfoldError:
    return ProxfoldError(f"{what} was edited after this run was planned; start the run again")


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
