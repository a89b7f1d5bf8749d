"""Keeps each training under its digest: a checkpoint while it runs, and its result afterwards.

So setting a value back trains nothing, and equal networks in two studies are trained once.
"""

import json
import logging
import shutil
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock

from proxfold.base.files import replacing
from proxfold.paper.jobs.fingerprint import read_record

TRAININGS = Path("results/trainings")


def trained(
    digest: str, outputs: list[Path], train: Callable[[Path], dict[str, Any]], again: bool
) -> dict[str, Any]:
    """Write a training's outputs, and return its record.

    Args:
        digest: Of the job's fingerprint.
        outputs: Where the files and folders are wanted.
        train: Given the path for its checkpoint, writes the outputs and returns the record.
        again: Train even if the result has been kept.
    """
    home = TRAININGS / digest
    kept = [home / f"{index}_{path.name}" for index, path in enumerate(outputs)]
    with FileLock(TRAININGS / f".{digest}.lock"):
        record = read_record(home / "record.json")
        if record and not again and all(path.exists() for path in kept):
            logging.getLogger("proxfold").info("trained before; copied from %s", home)
            for source, path in zip(kept, outputs, strict=True):
                _copy(source, path)
            return record
        (home / "record.json").unlink(missing_ok=True)
        (home / "checkpoints").mkdir(parents=True, exist_ok=True)
        record = train(home / "checkpoints" / "checkpoint.npz")
        for path, copy in zip(outputs, kept, strict=True):
            _copy(path, copy)
        with replacing(home / "record.json") as draft:
            draft.write_text(json.dumps(record, indent=2))
        shutil.rmtree(home / "checkpoints")
        return record


def prune(wanted: Collection[str]) -> Iterator[Path]:
    """Remove and yield each finished training whose digest is not wanted."""
    for record in sorted(TRAININGS.glob("*/record.json")):
        if record.parent.name not in wanted:
            # The record goes first, so that an interruption leaves no half of a result.
            record.unlink()
            shutil.rmtree(record.parent)
            yield record.parent


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        shutil.copyfile(source, target)
