"""Folders of results. A table cannot carry a mark, so a hidden file lists what proxfold wrote."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from proxfold.base.files import is_among, require_folder, require_replaceable, sha256_of

MANIFEST = ".proxfold.json"


def require_results(
    folder: Path, names: Iterable[str], inputs: Sequence[Path | None], force: bool = False
) -> None:
    """Refuse, before any long work, a folder in which these results would destroy a file.

    Args:
        folder: Where the results go.
        names: Of the files to write.
        inputs: Files that are never replaced.
        force: Allows replacing a file that proxfold did not write, or that was edited since.
    """
    require_folder(folder)
    earlier = _earlier_hashes(folder)
    for name in names:
        file = folder / name
        require_replaceable(file, inputs, force, partial(_is_unchanged, file, earlier))


@contextmanager
def writing_results(
    folder: Path, inputs: Sequence[Path | None] = (), force: bool = False
) -> Iterator[Path]:
    """Yield an empty folder for drafts, which take the place of the last run's if all goes well.

    Results of the last run that have no successor are removed, unless they were edited since.
    """
    require_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".partial", ".", folder) as name:
        yield Path(name)
        drafts = sorted(Path(name).iterdir())
        require_results(folder, [draft.name for draft in drafts], inputs, force)
        hashes = {draft.name: sha256_of(draft) for draft in drafts}
        earlier = _earlier_hashes(folder)
        others = (file for file in folder.iterdir() if file.name not in hashes)
        stale = [file for file in others if _is_unchanged(file, earlier)]
        manifest = Path(name, MANIFEST)
        manifest.write_text(json.dumps({"version": 1, "sha256": hashes}, indent=1))
        for draft in (*drafts, manifest):
            draft.replace(folder / draft.name)
        for file in stale:
            if not is_among(file, inputs):
                file.unlink()


def _earlier_hashes(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of each file as the last run wrote it, by name."""
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes())["sha256"])
    except OSError, ValueError, KeyError, TypeError:
        return {}


def _is_unchanged(file: Path, hashes: dict[str, str]) -> bool:
    return file.name in hashes and file.is_file() and sha256_of(file) == hashes[file.name]
