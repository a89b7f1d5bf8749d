"""What every script runs inside: a log, a lock, and outputs that appear whole or not at all."""

import gc
import json
import logging
import os
import shutil
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from filelock import FileLock

from proxfold.base.errors import ProxfoldError
from proxfold.base.files import replacing
from proxfold.paper.jobs.code import code_of
from proxfold.paper.jobs.contents import Contents
from proxfold.paper.jobs.devices import device, limit_threads
from proxfold.paper.jobs.fingerprint import Fingerprint, read_record
from proxfold.paper.jobs.provenance import provenance
from proxfold.paper.jobs.trainings import trained

_LOG = logging.getLogger("proxfold")


@dataclass(frozen=True)
class Job:
    """A job as its script sees it.

    Attributes:
        input: The rule's inputs by name, each a path or a list of paths.
        output: The same for its outputs. They are moved to their places when the script is done.
        checkpoint: For a training, a file that outlives an interruption.
    """

    input: SimpleNamespace
    output: SimpleNamespace
    checkpoint: Path | None = None


@dataclass(frozen=True, repr=False)
class Tracking:
    """What the workflow adds to a rule's parameters.

    Attributes:
        fingerprint: Of the job as it was planned.
        record: Where the finished job notes it.
        trains: Whether the result is kept under its digest.
        forced: Whether the user asked for the job to run again.
    """

    fingerprint: Fingerprint
    record: Path
    trains: bool = False
    forced: bool = False

    def __repr__(self) -> str:
        return self.fingerprint.digest


def run(snakemake: Any, main: Callable[..., None]) -> None:
    """Call ``main(job, **params)``, unless another process has done the job in the meantime."""
    tracking: Tracking = snakemake.params.tracking
    _start_log(Path(snakemake.log[0]), f"{snakemake.rule} {tracking.record.stem}")
    limit_threads(snakemake.threads)
    try:
        with FileLock(tracking.record.with_suffix(".lock")):
            current = not tracking.fingerprint.changes(read_record(tracking.record))
            if not (current and all(Path(path).exists() for path in snakemake.output)):
                _make(snakemake, main, tracking)
    except Exception as error:
        known = isinstance(error, ProxfoldError | OSError)
        _LOG.error(f"error: {error}" if known else traceback.format_exc())
        sys.exit(1)
    # Python would spend a second on collecting TensorFlow's objects before it exits.
    gc.freeze()


def _make(snakemake: Any, main: Callable[..., None], tracking: Tracking) -> None:
    """Write the outputs under a folder of drafts, move them to their places, and record that."""
    planned, drafts = tracking.fingerprint, tracking.record.with_suffix(".drafts")
    if code_of(planned.script, planned.modules).files != planned.code.files:
        raise edited("the job's code")
    tracking.record.unlink(missing_ok=True)
    shutil.rmtree(drafts, ignore_errors=True)
    places = {drafts / str(n) / Path(path).name: path for n, path in enumerate(snakemake.output)}
    for draft in places:
        draft.parent.mkdir(parents=True)
    inputs = _named(snakemake.input, Path)
    outputs = _named(snakemake.output, {path: draft for draft, path in places.items()}.__getitem__)
    params = {name: value for name, value in snakemake.params.items() if name != "tracking"}

    def work(checkpoint: Path | None = None) -> dict[str, Any]:
        with device(bool(snakemake.resources.get("gpu")), Path(".snakemake/gpus")) as name:
            _LOG.debug("started on %s, with %s", name, json.dumps(planned.settings))
            main(Job(inputs, outputs, checkpoint), **params)
        contents = Contents()
        for path, digest in planned.outside.items():
            if contents.digest(Path(path)) != digest:
                if checkpoint:
                    shutil.rmtree(checkpoint.parent)
                raise edited(path)
        if missing := [path for draft, path in places.items() if not draft.exists()]:
            raise ProxfoldError(f"the script did not write {', '.join(missing)}")
        return planned.record() | provenance(name)

    if tracking.trains:
        record = trained(planned.digest, list(places), work, again=tracking.forced)
    else:
        record = work()
    for draft, path in places.items():
        shutil.rmtree(path, ignore_errors=True)
        draft.replace(path)
    with replacing(tracking.record) as draft:
        draft.write_text(json.dumps(record, indent=2))
    shutil.rmtree(drafts)
    _LOG.debug("finished; the work took %s CPU seconds", record["cpu_s"])


def edited(what: str) -> ProxfoldError:
    """Return the error for a result that would not be what its record says."""
    return ProxfoldError(f"{what} was edited after this run was planned; start the run again")


def _named(files: Any, convert: Callable[[str], Path]) -> SimpleNamespace:
    return SimpleNamespace(
        **{
            name: convert(value) if isinstance(value, str) else list(map(convert, value))
            for name, value in files.items()
        }
    )


def _start_log(path: Path, name: str) -> None:
    """Send all output and all progress to the log, and occasional lines to the terminal as well."""
    terminal = logging.StreamHandler(os.fdopen(os.dup(sys.stderr.fileno()), "w"))
    terminal.setFormatter(logging.Formatter(f"{name}: %(message)s"))
    terminal.setLevel(logging.INFO)
    with path.open("a") as log:
        os.dup2(log.fileno(), sys.stdout.fileno())
        os.dup2(log.fileno(), sys.stderr.fileno())
    file = logging.StreamHandler()
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    _LOG.handlers = [terminal, file]
    _LOG.setLevel(logging.DEBUG)
    _LOG.propagate = False
