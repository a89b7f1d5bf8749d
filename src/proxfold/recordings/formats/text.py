"""One image as text: CSV as cameras and spreadsheets write it, or an IRBIS export."""

import csv
import re
from pathlib import Path

import numpy as np

from proxfold.base.errors import InputError
from proxfold.recordings.recording import IMAGE, Recording

MAX_BYTES = 2**27
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
_SAMPLE_LINES = 40


def open_text(path: Path) -> Recording:
    """Read the table of numbers, whatever titles stand above it."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"is larger than the limit of {MAX_BYTES >> 20} MiB for one text frame")
    # IRBIS writes its degree sign in Windows-1252, the only byte here that is not UTF-8.
    text = path.read_text("utf-8-sig", "replace").replace("\ufffd", "°").replace("−", "-")
    if "\0" in text:
        raise InputError("is not text in UTF-8; save it as CSV UTF-8")
    numbered = enumerate(text.splitlines(), 1)
    lines = [(number, line) for number, line in numbered if line.strip(' \t,;|"\x1a')]
    if not lines:
        raise InputError("holds no numbers")
    separator = _separator([line for _, line in lines[-_SAMPLE_LINES:]])
    start = _first_data_line([line for _, line in lines], separator)
    values, remarks = _without_labels(_table(lines[start:], separator))
    titles = [line for _, line in lines[:start]]
    keys = dict(re.findall(r"^\W*(\w+)=([^;,\t\"\n]*)", "\n".join(titles), re.MULTILINE))
    _require_stated_size(values.shape, keys, _cells(titles[-1], separator) if titles else [])
    irbis = "ImageWidth" in keys
    if titles and not irbis:
        remarks.append(f"The {len(titles)} line(s) above the numbers were passed over.")
    return Recording(
        "IRBIS text" if irbis else "CSV",
        values.shape,
        values.__getitem__,
        IMAGE if irbis else None,
        keys.get("TempUnit", "").strip() or None,
        decoded=True,
        remarks=tuple(remarks),
    )


def _separator(lines: list[str]) -> str | None:
    """Return what separates the values, with None for runs of spaces."""
    line = max(lines, key=lambda line: sum(map(line.count, "0123456789")))
    for separator in ";\t|":
        if separator in line:
            return separator
    return None if re.search(r"[\w\"] +[-+\w\"]", line) else ","


def _cells(line: str, separator: str | None) -> list[str]:
    """Return the cells that are not empty."""
    cells = next(csv.reader([line], delimiter=separator or " ", skipinitialspace=True))
    return [cell.strip() for cell in cells if cell.strip()]


def _first_data_line(lines: list[str], separator: str | None) -> int:
    """Find the first line that is mostly numbers, and about as long as those at the end."""
    width = np.median([len(_cells(line, separator)) for line in lines[-3:]])
    for number, line in enumerate(lines):
        cells = _cells(line, separator)
        numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
        if numbers > min(max(2, width / 2), width - 1):
            return number
    raise InputError("holds no table of numbers")


def _table(lines: list[tuple[int, str]], separator: str | None) -> np.ndarray:
    text = "\n".join(line.strip(" \x1a") for _, line in lines)
    if separator == "," and '"' in text:  # Quoted numbers can have decimal commas.
        text, separator = "\n".join(map(";".join, csv.reader(text.split("\n")))), ";"
    if separator != "," and "," in text:
        grouped = re.search(r"(?<![\d,])\d{1,3}(?![\d,])", text) and not re.search(
            r",(\d{0,2}|\d{4,})(?!\d)", text
        )
        if "." in text or grouped:
            raise InputError(
                "has commas that could mark decimals or thousands; save it without thousands "
                "separators and with decimal points"
            )
        text = text.replace(",", ".")
    rows = text.split("\n")
    if separator:  # An empty cell is a pixel without a value.
        rows = [_with_nan(row, separator) for row in rows]
    try:
        return np.loadtxt(rows, delimiter=separator, quotechar='"', comments=None, ndmin=2)
    except ValueError:
        raise InputError(_fault([number for number, _ in lines], rows, separator)) from None


def _with_nan(row: str, separator: str) -> str:
    empty, filled = separator * 2, f"{separator}nan{separator}"
    return f"{separator}{row}{separator}".replace(empty, filled).replace(empty, filled)[1:-1]


def _fault(numbers: list[int], rows: list[str], separator: str | None) -> str:
    width = len(_cells(rows[0], separator))
    for number, row in zip(numbers, rows, strict=True):
        cells = _cells(row, separator)
        for cell in cells:
            if not _NUMBER.fullmatch(cell) or cell.count(".") > 1:
                return f"line {number}: {cell[:40]!r} is not a number"
        if len(cells) != width:
            return f"is cut short or uneven: line {number} has {len(cells)} cells, not {width}"
    return "has cells that hold only spaces or quotes"


def _without_labels(table: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Drop empty columns at the sides, and a first row or column that only counts the others."""
    filled = np.flatnonzero(~np.isnan(table).all(axis=0))
    if not filled.size:
        return table, []
    table, remarks = table[:, filled[0] : filled[-1] + 1], []
    if _counts(table[0, int(np.isnan(table[0, 0])) :]) and not _counts(table[-1]):
        table = table[1:]
        remarks.append("The first row only numbers the columns, and was passed over.")
    if _counts(table[:, 0]) and table.shape[1] > 1:
        table = table[:, 1:]
        remarks.append("The first column only numbers the rows, and was passed over.")
    return table, remarks


def _counts(values: np.ndarray) -> bool:
    return len(values) > 3 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _require_stated_size(shape: tuple[int, ...], keys: dict[str, str], last: list[str]) -> None:
    """Compare with IRBIS's keys, or with a line of width and height just above the numbers."""
    stated = [keys.get("ImageWidth", ""), keys.get("ImageHeight", "")] if keys else last
    if len(stated) == 2 and all(size.strip().isdecimal() for size in stated):
        width, height = map(int, stated)
        if (height, width) != shape:
            raise InputError(
                f"is cut short or uneven: its header says {width} × {height} pixels, and it "
                f"holds {shape[1]} × {shape[0]}"
            )
