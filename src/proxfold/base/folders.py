"""Folders of results. A table cannot carry a mark, so a hidden file lists what proxfold wrote."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from proxfold.base.files import require_folder, require_replaceable, sha256_of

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
    earlier = _earlier(folder)
    for name in names:
        require_replaceable(folder / name, inputs, force, (folder / name in earlier).__bool__)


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
        stale = _earlier(folder) - {folder / draft.name for draft in drafts}
        hashes = {draft.name: sha256_of(draft) for draft in drafts}
        manifest = Path(name, MANIFEST)
        manifest.write_text(json.dumps({"version": 1, "sha256": hashes}, indent=1))
        for draft in (*drafts, manifest):
            draft.replace(folder / draft.name)
        for file in stale:
            if not any(path and path.exists() and path.samefile(file) for path in inputs):
                file.unlink()


def _earlier(folder: Path) -> set[Path]:
    """Return the files that are still as the last run wrote them."""
    try:
        hashes = dict(json.loads((folder / MANIFEST).read_bytes())["sha256"])
    except (OSError, ValueError, KeyError, TypeError):
        return set()
    listed = (file for file in folder.iterdir() if file.name in hashes and file.is_file())
    return {file for file in listed if sha256_of(file) == hashes[file.name]}
