"""Reading a user's text file."""

from pathlib import Path

from proxfold.base.errors import InputError


def read_text(path: Path, max_bytes: int) -> str:
    """Return the text of a file in UTF-8, UTF-16 or Windows-1252. Errors do not name the file."""
    from bs4.dammit import UnicodeDammit

    if path.stat().st_size > max_bytes:
        raise InputError(f"is larger than the limit of {max_bytes >> 20} MiB for text")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError("is not text; save it in UTF-8")
    return text
