"""Get the classic test images into ``data/images``, and keep verified copies."""

import shutil
from pathlib import Path

from proxfold.paper.images.downloads import HOME, fetch, read_manifest
from proxfold.paper.images.trials import Fetching
from proxfold.paper.jobs.running import Task, run


def main(task: Task[Fetching]) -> None:
    """Later jobs read the copies, which an edit under ``data`` cannot change."""
    folder = Path(task.settings.folder) if task.settings.folder else None
    for entry in read_manifest(task.input("manifest")):
        copy = task.out / entry.file
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(fetch(entry, HOME, folder), copy)


run(snakemake, Fetching, main)
