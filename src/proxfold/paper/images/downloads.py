"""Fetches and verifies the classic test images and the real scans, which cannot ship."""

import csv
import http.client
import shutil
import urllib.request
from pathlib import Path
from typing import NamedTuple

from proxfold.base.errors import InputError
from proxfold.base.files import replacing, sha256_of

MANIFEST = Path(__file__).with_name("test_images.tsv")
HOME = Path("data/images")
REAL_MANIFEST = Path(__file__).with_name("real_cameras.tsv")
REAL_HOME = Path("data/single_pixel")
_TIMEOUT_S = 30
_MAX_BYTES = 2**24


class Entry(NamedTuple):
    """One file: its path below its folder, its hash and its pinned address."""

    file: str
    sha256: str
    url: str


def read_manifest(path: Path) -> list[Entry]:
    """Return the files that a manifest lists."""
    with path.open(encoding="utf-8", newline="") as lines:
        return [Entry(**row) for row in csv.DictReader(lines, delimiter="\t")]


def fetch(entry: Entry, home: Path, folder: Path | None = None) -> Path:
    """Return the verified file under home, copied from folder or downloaded if it is absent."""
    target = home / entry.file
    advice = f"put the file from {entry.url} (SHA-256 {entry.sha256}) at {target}"
    if target.exists():
        if sha256_of(target) != entry.sha256:
            raise InputError(f"{target} is not the expected file; move it away, or {advice}")
        return target
    source = folder / entry.file if folder else entry.url
    with replacing(target) as draft:
        try:
            if folder:
                shutil.copyfile(source, draft)
            else:
                with urllib.request.urlopen(entry.url, timeout=_TIMEOUT_S) as response:
                    draft.write_bytes(response.read(_MAX_BYTES))
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"could not get {source} ({cause}); {advice}") from None
        if sha256_of(draft) != entry.sha256:
            raise InputError(f"{source} is not the expected file; {advice}")
    return target
