"""Get the classic test images into ``data/images``, and keep verified copies."""

import shutil
from pathlib import Path

from proxfold.paper.images.downloads import HOME, fetch, read_manifest
from proxfold.paper.jobs.running import Job, run


def main(job: Job, folder: Path | None) -> None:
    """Later jobs read the copies, which an edit under ``data`` cannot change."""
    for entry in read_manifest(job.input.manifest):
        copy = job.output.images / entry.file
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(fetch(entry, HOME, folder), copy)


run(snakemake, main)
