"""A table of numbers as text, in the forms that cameras, scripts and spreadsheets write."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from proxfold.base.decimals import Decimal, with_points
from proxfold.base.errors import InputError
from proxfold.base.text import read_text

MAX_BYTES = 2**27
SUFFIXES = (".csv", ".tsv", ".txt", ".asc")
_NUMBER = re.compile(r"[-+]?(\d[\d.,'’\xa0\u202f]*|[.,]\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.I)
_SAMPLE_LINES = 40
# Fewer values than this can lie on a straight line by chance.
_LEAST_POSITIONS = 16

_Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class Table:
    """The numbers of a text file.

    Attributes:
        values: (rows, columns), NaN for an empty cell.
        titles: The lines above the numbers.
        header: The cells of the last of those lines.
        empty_lines: The numbers of the lines between rows that hold only separators. They are left
            out of ``values``, which is wrong if they stand for rows without values.
        remarks: What a user should know about how the file was understood.
    """

    values: np.ndarray
    titles: list[str]
    header: list[str]
    empty_lines: list[int]
    remarks: list[str]


def read_table(path: Path, decimal: Decimal | None = None) -> Table:
    """Read a file, and name it in any error. ``decimal`` settles numbers such as 1,234."""
    try:
        return parse_table(read_text(path, MAX_BYTES), decimal)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def parse_table(text: str, decimal: Decimal | None = None) -> Table:
    """Find the table of numbers, whatever titles stand above it."""
    numbered = list(enumerate(text.replace("−", "-").splitlines(), 1))
    lines = [(number, line) for number, line in numbered if line.strip(' \t,;|"\x1a')]
    if not lines:
        raise InputError("holds no numbers")
    separator = _separator([line for _, line in lines[-_SAMPLE_LINES:]], decimal)
    start = _first_data_line([line for _, line in lines], separator)
    titles, rows = [line for _, line in lines[:start]], lines[start:]
    header = _cells(titles[-1], separator) if titles else []
    if separator == "," and not decimal and len(header) != 2:
        _require_two_columns(rows)
    values, remarks = _without_labels(_without_margins(_numbers(rows, separator, decimal), rows))
    filled = {number for number, _ in rows}
    between = numbered[rows[0][0] : rows[-1][0]]
    empty = [n for n, line in between if n not in filled and separator and separator in line]
    return Table(values, titles, header, empty, remarks)


def _separator(lines: list[str], decimal: Decimal | None) -> str | None:
    """Return what separates the values, with None for runs of spaces."""
    line = max(lines, key=lambda line: sum(map(line.count, "0123456789")))
    for separator in ";\t|":
        if separator in line:
            return separator
    spaced = re.search(r"[\w\"] +[-+\w\"]", line)
    return None if spaced or (decimal == "comma" and '"' not in line) else ","


def _cells(line: str, separator: str | None) -> list[str]:
    """Return the cells that are not empty."""
    try:
        cells = next(csv.reader([line], delimiter=separator or " ", skipinitialspace=True))
    except csv.Error:
        raise InputError("holds no table of numbers") from None
    return [cell.strip() for cell in cells if cell.strip()]


def _first_data_line(lines: list[str], separator: str | None) -> int:
    """Find the first line that is mostly numbers, and about as long as those at the end."""
    width = np.median([len(_cells(line, separator)) for line in lines[-3:]])
    for number, line in enumerate(lines):
        cells = _cells(line, separator)
        numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
        # Numbers among empty cells are a row with values missing; titles have words.
        gappy = separator and numbers == len(cells) > 2 and line.count(separator) >= width - 1
        if gappy or numbers > min(max(2, width / 2), width - 1):
            return number
    raise InputError("holds no table of numbers")


def _require_two_columns(rows: _Lines) -> None:
    """Refuse what could as well be one column with decimal commas."""
    pairs = [re.fullmatch(r"\s*([-+]?\d+)(,\d+(e[-+]?\d+)?)?\s*", row, re.I) for _, row in rows]
    if all(pairs) and any(pair and pair[2] for pair in pairs):
        if _is_axis(np.array([float(pair[1]) for pair in pairs if pair])):
            return
        raise InputError(
            f"line {rows[0][0]}: {rows[0][1].strip()!r} could be two numbers, or one with a "
            "decimal comma; save it with decimal points, or name both columns in a first line"
        )


def _numbers(lines: _Lines, separator: str | None, decimal: Decimal | None) -> np.ndarray:
    text = "\n".join(line.strip(" \x1a") for _, line in lines)
    locale = separator
    if separator == "," and '"' in text:  # Quoted numbers can hold commas.
        text, separator = "\n".join(map(";".join, csv.reader(text.split("\n")))), ";"
    if separator != ",":
        text = with_points(text, locale, decimal)
    rows = text.split("\n")
    if separator:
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
            if not _NUMBER.fullmatch(cell) or cell.count(".") > 1 or not cell.isascii():
                return f"line {number}: {cell[:40]!r} is not a number"
        if len(cells) != width:
            return f"is cut short or uneven: line {number} has {len(cells)} cells, not {width}"
    return "has cells that hold only spaces or quotes"


def _without_margins(table: np.ndarray, rows: _Lines) -> np.ndarray:
    """Drop columns of empty cells at the sides. One that spells NaN keeps its place."""
    if not np.isnan(table[:, [0, -1]]).all(axis=0).any():
        return table

    def empty_cells(line: str) -> int:
        return sum(map(line[: len(line) - len(line.lstrip(' \t,;|"'))].count, "\t,;|"))

    left = min(empty_cells(row) for _, row in rows)
    right = min(empty_cells(row[::-1]) for _, row in rows)
    if left > 1:
        raise InputError(
            f"starts with {left} empty columns, which could be a margin or missing values; delete "
            "them, or fill them with NaN"
        )
    return table[:, left : table.shape[1] - right]


def _without_labels(table: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Drop a first row or column that only gives the numbers or positions of the others."""
    remarks = []
    if _is_axis(table[0, 1:] if np.isnan(table[0, 0]) else table[0]) and not _is_axis(table[-1]):
        table = table[1:]
        remarks.append("The first row only labels the columns, and was passed over.")
    if table.shape[1] > 1 and _is_axis(table[:, 0]) and not _is_axis(table[:, 1]):
        table = table[:, 1:]
        remarks.append("The first column only labels the rows, and was passed over.")
    return table, remarks


def _is_axis(values: np.ndarray) -> bool:
    """Tell whether values count from 0 or 1, or rise in even steps but for their rounding."""
    if len(values) < _LEAST_POSITIONS:
        return len(values) > 3 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    if not np.isfinite(values).all():
        return False
    even, step = np.linspace(values[0], values[-1], len(values), retstep=True)
    return bool(np.abs(values - even).max() < abs(step) / 4)
