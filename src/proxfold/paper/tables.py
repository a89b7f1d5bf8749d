"""Renders a table as CSV, Markdown, LaTeX and HTML, with every cell kept as text."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

_PAGE = """<!doctype html>
<meta charset="utf-8">
<style>
table { border-collapse: collapse; font: 14px sans-serif }
td, th { border-bottom: 1px solid #ccc; padding: 4px 10px }
</style>
"""


def save_table(table: pd.DataFrame, files: Iterable[Path], float_format: str | None = None) -> None:
    """Write a table to the four files that a rule's ``table(NAME)`` names."""
    paths = {file.suffix: file for file in files}
    # By way of CSV, so that each cell reads the same in every form.
    text = table.to_csv(index=False, float_format=float_format)
    table = read_cells(io.StringIO(text))
    table.map(_inert).to_csv(paths[".csv"], index=False)
    markdown = table.map(lambda cell: re.sub(r"([\\|<>*\[\]`&])", r"\\\1", cell))
    text = markdown.to_markdown(index=False, disable_numparse=True)
    paths[".md"].write_text(f"{text}\n", encoding="utf-8")
    # Pandas's own LaTeX would import Matplotlib, and so double the time of a job that only lists.
    text = table.to_markdown(index=False, disable_numparse=True, tablefmt="latex_booktabs")
    paths[".tex"].write_text(f"{text}\n", encoding="utf-8")
    page = _PAGE + table.to_html(index=False, border=0, justify="left")
    paths[".html"].write_text(page, encoding="utf-8")


def read_cells(file: Path | io.StringIO) -> pd.DataFrame:
    """Read a CSV file as text, so that its rounding stands."""
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def _inert(cell: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    return f"'{cell}" if re.match(r"[=@]|[+-](?![\d.]|inf$)", cell) else cell
