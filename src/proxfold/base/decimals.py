"""Tells decimal marks from thousands separators in a table of numbers."""

import re
from typing import Literal

from proxfold.base.errors import InputError

Decimal = Literal["point", "comma"]

_MARKS = {"point": ".", "comma": ","}
_OTHER_GROUPING = re.compile(r"['’\xa0\u202f](?=\d{3}(?!\d))")


def with_points(text: str, separator: str | None, decimal: Decimal | None) -> str:
    """Rewrite numbers with decimal points and no thousands separators.

    Args:
        text: The table's lines, in which no comma separates cells.
        separator: Of the cells.
        decimal: The decimal mark, if the user or the format states it.
    """
    if not text.isascii() or "'" in text:
        text = _OTHER_GROUPING.sub("", text)
    if "," not in text and "." not in text:
        return text
    marks = _MARKS[decimal] if decimal else ".,"
    possible = [mark for mark in marks if _can_be_decimal(mark, text)]
    if not possible:
        stated = f"does not have decimal {decimal}s" if decimal else "mixes points and commas"
        raise InputError(f"{stated}; save all its numbers with decimal points")
    # Points with three decimals are everyday output. Only a sign of another locale, a semicolon
    # or a bare number just short of a thousand, makes them doubtful.
    usual = (
        "," not in text and separator != ";" and not re.search(r"(?<![\d.])\d{3}(?![\d.])", text)
    )
    if len(possible) > 1 and not usual:
        value = re.findall(r"\d+[.,]\d+", text)[0]
        raise InputError(
            f"has numbers such as {value}, whose mark could set off decimals or thousands; save it "
            "without thousands separators and with other than three decimals, or give `decimal` "
            "as point or comma"
        )
    if possible[0] == ".":
        return text.replace(",", "")
    return text.replace(".", "").replace(",", ".")


def _can_be_decimal(mark: str, text: str) -> bool:
    """Tell whether the mark is last in each number, and the other one only sets off thousands."""
    other = "," if mark == "." else "."
    if other not in text:
        # Twice in a number it would set off thousands. A date or the like is named later.
        return not re.search(rf"[{mark}]\d{{3}}[{mark}]\d{{3}}", text)
    misplaced = (
        rf"[{other}](?!\d{{3}}(?![\deE]))",  # not before exactly three digits
        rf"(?<![\d.,])(0\d*|\d{{4,}})?[{other}]",  # behind nothing, a zero or too many digits
        r"(?<![\d.,])\d{4}",  # absent from a long number
        rf"[{mark}]\d*[.,]",  # behind the decimal mark
    )
    return not any(re.search(pattern, text) for pattern in misplaced)
