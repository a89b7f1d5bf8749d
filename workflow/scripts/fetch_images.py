"""Get the files of a manifest into a folder under ``data``, and keep verified copies."""

import shutil
from pathlib import Path

from proxfold.paper.images.downloads import fetch, read_manifest
from proxfold.paper.jobs.running import Job, run


def main(job: Job, home: Path, folder: Path | None) -> None:
    """Later jobs read the copies, which an edit under ``data`` cannot change."""
    for entry in read_manifest(job.input.manifest):
        copy = job.output.files / entry.file
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(fetch(entry, Path(home), folder), copy)


run(snakemake, main)
