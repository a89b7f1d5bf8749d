"""Reading a user's text file."""

from pathlib import Path

from charset_normalizer import from_path

from proxfold.base.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path, max_bytes: int) -> str:
    """Return the text of a file in UTF-8, UTF-16 or Windows-1252. Errors do not name the file."""
    if path.stat().st_size > max_bytes:
        raise InputError(f"is larger than the limit of {max_bytes >> 20} MiB for text")
    text = from_path(path, cp_isolation=_ENCODINGS, threshold=100).best()
    if text is None or "\0" in str(text):
        raise InputError("is not text; save it in UTF-8")
    return str(text)
