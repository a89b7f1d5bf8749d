"""Tells the files that proxfold wrote from all others, by a mark inside them."""

import json
import os
import zipfile
from pathlib import Path

SOFTWARE = "proxfold"
"""The mark of a picture: a PNG's text ``Software``, a TIFF's tag of that name, a JPEG's comment.

A ``.npy`` file ends in it, behind the values, where readers do not look.
"""

_HEADER_BYTES = 2**20


def is_ours(path: Path, kind: str | None = None) -> bool:
    """Tell whether a file bears our mark; an archive must be of this kind, if one is given."""
    try:
        if zipfile.is_zipfile(path):
            return _archive_kind(path) == kind if kind else bool(_archive_kind(path))
        if path.suffix.lower() == ".npy":
            with path.open("rb") as file:
                file.seek(-len(SOFTWARE), os.SEEK_END)
                return file.read() == SOFTWARE.encode()
        return _software(path).startswith(SOFTWARE)
    except Exception:  # The libraries raise errors of every type for a file that is not theirs.
        return False


def _archive_kind(path: Path) -> str:
    with zipfile.ZipFile(path) as members, members.open("header.npy") as member:
        _, text = member.read(_HEADER_BYTES).split(b"\n", 1)
    header = json.loads(text)
    return header["format"] if header["version"] else ""


def _software(path: Path) -> str:
    if path.suffix.lower() in (".tif", ".tiff"):
        import tifffile

        with tifffile.TiffFile(path) as tiff:
            return tiff.pages.first.software
    from PIL import Image

    with Image.open(path) as picture:
        return picture.info.get("Software") or picture.info["comment"].decode()
