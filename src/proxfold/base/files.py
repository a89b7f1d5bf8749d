"""Writing files whole or not at all, and hashing them."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from proxfold.base.errors import InputError


def require_folder(folder: Path) -> None:
    """Refuse, before any long work, a folder that cannot be made or written to."""
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise InputError(f"{existing}: is not a folder in which results can be written")


def require_output(file: Path, *inputs: Path | None) -> None:
    """Refuse, before any long work, a file that cannot be written or would replace an input."""
    if file.is_dir():
        raise InputError(f"{file}: is a folder; --out must name a file")
    if any(path and path.resolve() == file.resolve() for path in inputs):
        raise InputError(f"{file}: is an input; choose another name for --out")
    require_folder(file.parent)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which replaces path if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.stem}.{os.getpid()}.partial{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sha256_of(path: Path) -> str:
    """Return the SHA-256 of a file's contents, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
