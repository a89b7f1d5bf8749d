"""Lists the files of an input in natural order, so that 2 comes before 10."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from natsort import natsorted, ns

from proxfold.base.errors import InputError
from proxfold.recordings.formats.flir import is_radiometric
from proxfold.recordings.opening import JPEG_SUFFIXES, SUFFIXES, TEXT_SUFFIXES


@dataclass(frozen=True)
class Listing:
    """The files of an input.

    Attributes:
        groups: The files of each folder; one group unless there is a folder for each shot.
        ignored: What lies among them and is not part of the recording.
    """

    groups: list[list[Path]]
    ignored: list[Path]

    @cached_property
    def files(self) -> list[Path]:
        """All files, in order."""
        return [file for group in self.groups for file in group]


def list_input(inputs: Sequence[Path]) -> Listing:
    """List one file, several files, or one or more folders of files or of folders."""
    paths = natsorted(sorted(inputs), alg=ns.PATH | ns.IGNORECASE)
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("the same file or folder is given twice")
    if not any(path.is_dir() for path in paths):
        return Listing([paths], [])
    if not all(path.is_dir() for path in paths):
        raise InputError("give either files or folders as input, not both")
    ignored: list[Path] = []
    contents = {folder: _entries(folder) for folder in paths}
    if len(paths) == 1:
        entries = contents[paths[0]]
        folders = [entry for entry in entries if _holds_frames(entry)]
        # Notes and tables lie beside folders of shots, and folders of results beside files.
        if len(folders) > sum(map(_readable, entries)):
            contents = {folder: _entries(folder) for folder in folders}
            ignored = [entry for entry in entries if entry not in contents]
    groups = [_recordings_in(folder, entries) for folder, entries in contents.items()]
    for entries, used in zip(contents.values(), map(set, groups), strict=True):
        ignored += [entry for entry in entries if entry not in used]
    return Listing(groups, ignored)


def _entries(folder: Path) -> list[Path]:
    names = sorted(entry.name for entry in folder.iterdir() if not entry.name.startswith("."))
    return [folder / name for name in natsorted(names, alg=ns.PATH | ns.IGNORECASE)]


def _readable(path: Path) -> bool:
    suffix = path.suffix.lower()
    known = suffix in SUFFIXES and not path.is_dir()
    return known and (suffix not in JPEG_SUFFIXES or is_radiometric(path))


def _holds_frames(path: Path) -> bool:
    if not path.is_dir() or (path / "report.html").exists():
        return False
    return any(map(_readable, path.iterdir()))


def _recordings_in(folder: Path, entries: list[Path]) -> list[Path]:
    """Return the files of the folder's format, leaving out a few notes or tables beside them."""
    kinds: dict[str, list[Path]] = {}
    for file in filter(_readable, entries):
        kinds.setdefault(file.suffix.lower(), []).append(file)
    if not kinds:
        raise InputError(f"{folder}: holds no recordings; known are {', '.join(SUFFIXES)}")
    # Snapshots lie beside a camera's sequences, and beside the tables exported from them.
    for suffix in set(JPEG_SUFFIXES) & set(kinds):
        others = {key: files for key, files in kinds.items() if key != suffix}
        if any(2 * len(files) >= len(kinds[suffix]) for files in others.values()):
            kinds = others
    main = max(kinds, key=lambda suffix: (len(kinds[suffix]), suffix not in TEXT_SUFFIXES))
    for suffix, files in kinds.items():
        beside = suffix in TEXT_SUFFIXES and (
            main not in TEXT_SUFFIXES or 2 * len(files) < len(kinds[main])
        )
        if suffix != main and not beside:
            raise InputError(
                f"{folder}: holds both {main} and {suffix} files; name the ones to use, "
                f"as in {folder / f'*{main}'}"
            )
    return kinds[main]
