"""Writing a file whole or not at all, and never over one that the user wants to keep."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from proxfold.base.authorship import is_ours
from proxfold.base.errors import InputError


def require_folder(folder: Path) -> None:
    """Refuse, before any long work, a folder that cannot be made or written to."""
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise InputError(f"{existing}: is not a folder in which results can be written")


def require_output(
    file: Path, *inputs: Path | None, force: bool = False, kind: str | None = None
) -> None:
    """Refuse, before any long work, a file that cannot be written or must not be replaced.

    Args:
        file: The one to write.
        *inputs: Files that are never replaced.
        force: Allows replacing a file that is read-only, or that proxfold did not write.
        kind: The name of the archive's format, so that measurements do not replace a model.
    """
    require_replaceable(file, inputs, force, lambda: is_ours(file, kind))
    require_folder(file.parent)


def require_replaceable(
    file: Path, inputs: Iterable[Path | None], force: bool, ours: Callable[[], bool]
) -> None:
    """Refuse to replace an input, and without ``force`` any file but an earlier result."""
    if not file.exists():
        return
    if not file.is_file():
        raise InputError(f"{file}: is a folder or a device; --out must name a file")
    if is_among(file, inputs):
        raise InputError(f"{file}: is an input; choose another name for --out")
    if force:
        return
    advice = "choose another name for --out, or give --force to replace it"
    if not file.stat().st_mode & stat.S_IWUSR:
        raise InputError(f"{file}: is read-only; {advice}")
    if not ours():
        raise InputError(f"{file}: exists, and is not marked as an earlier result; {advice}")


def is_among(file: Path, paths: Iterable[Path | None]) -> bool:
    """Tell whether an existing file is one of these, be it linked or in another letter case."""
    return any(path and path.exists() and path.samefile(file) for path in paths)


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
