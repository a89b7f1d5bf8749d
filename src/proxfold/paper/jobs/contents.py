"""Digests of inputs from outside, remembered by size and time so that each is read once."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from proxfold.base.errors import InputError
from proxfold.base.files import replacing, sha256_of


class Contents:
    """Hashes files and folders, with a cache on disk."""

    def __init__(self, cache: Path = Path(".snakemake/contents.json")) -> None:
        self._cache = cache
        self._known: dict[str, list[int | str]] = {}
        with suppress(FileNotFoundError, ValueError):
            self._known = json.loads(cache.read_bytes())

    def digest(self, path: Path) -> str:
        """Return a digest of a file's contents, or of a folder's names and contents."""
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        before = dict(self._known)
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        listing = [(str(f.relative_to(path)), self._of_file(f)) for f in files if f.is_file()]
        if self._known != before:
            with replacing(self._cache) as draft:
                draft.write_text(json.dumps(self._known))
        return hashlib.sha256(json.dumps([path.name, listing]).encode()).hexdigest()

    def _of_file(self, file: Path) -> str:
        status, key = file.stat(), str(file.resolve())
        # The change time also catches an edit that kept the size and put the old time back.
        state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        if self._known.get(key, [])[:-1] != state:
            self._known[key] = [*state, sha256_of(file)]
        return str(self._known[key][-1])
