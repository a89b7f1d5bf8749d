"""One image as text: CSV as cameras and spreadsheets write it, or an IRBIS export."""

import re
from pathlib import Path

from proxfold.base.decimals import Decimal
from proxfold.base.errors import InputError
from proxfold.base.tables import MAX_BYTES, parse_table
from proxfold.base.text import read_text
from proxfold.recordings.recording import IMAGE, Recording


def open_text(path: Path, decimal: Decimal | None) -> Recording:
    """Read the table of numbers, and what the lines above it state."""
    text = read_text(path, MAX_BYTES)
    if irbis := re.search(r"^\W*ImageWidth=", text[:10_000], re.MULTILINE):
        # IRBIS sets off no thousands, and separates values by semicolons or tabs.
        last = text.rstrip().rpartition("\n")[2]
        decimal = decimal or ("comma" if re.search(r"\d,\d+[;\t]", last) else "point")
    table = parse_table(text, decimal)
    keys = dict(re.findall(r"^\W*(\w+)=([^;,\t\"\n]*)", "\n".join(table.titles), re.MULTILINE))
    stated = [keys.get("ImageWidth", ""), keys.get("ImageHeight", "")] if keys else table.header
    sized = len(stated) == 2 and all(size.strip().isdecimal() for size in stated)
    if sized and (size := tuple(map(int, stated))) != table.values.shape[::-1]:
        raise InputError(
            f"is cut short or uneven: its header says {size[0]} × {size[1]} pixels, and it "
            f"holds {table.values.shape[1]} × {table.values.shape[0]}"
        )
    remarks = list(table.remarks)
    if table.titles and not irbis:
        remarks.append(f"The {len(table.titles)} line(s) above the numbers were passed over.")
    if table.empty_lines:
        remarks.append(
            f"{len(table.empty_lines)} empty row(s) were passed over, the first on line "
            f"{table.empty_lines[0]}."
        )
    return Recording(
        "IRBIS text" if irbis else "CSV",
        table.values.shape,
        table.values.__getitem__,
        IMAGE if irbis else None,
        keys.get("TempUnit", "").strip() or None,
        decoded=True,
        remarks=tuple(remarks),
        empty_lines=() if sized else tuple(table.empty_lines),
    )
