"""Renders a table as CSV, Markdown, LaTeX and HTML, with every cell kept as text."""

import re
from pathlib import Path

import pandas as pd

_PAGE = """<!doctype html>
<meta charset="utf-8">
<style>
table { border-collapse: collapse; font: 14px sans-serif }
td, th { border-bottom: 1px solid #ccc; padding: 4px 10px }
</style>
"""


def save_table(table: pd.DataFrame, folder: Path) -> None:
    """Write ``table.csv``, ``.md``, ``.tex`` and ``.html`` from a table of strings."""
    table.map(_inert).to_csv(folder / "table.csv", index=False)
    markdown = table.map(lambda cell: re.sub(r"([\\|<>*\[\]`&])", r"\\\1", cell))
    text = markdown.to_markdown(index=False, disable_numparse=True)
    (folder / "table.md").write_text(f"{text}\n", encoding="utf-8")
    style = table.style.hide().format(escape="latex").format_index(escape="latex", axis="columns")
    style.to_latex(folder / "table.tex", hrules=True, encoding="utf-8")
    page = _PAGE + table.to_html(index=False, border=0, justify="left")
    (folder / "table.html").write_text(page, encoding="utf-8")


def _inert(cell: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    return f"'{cell}" if re.match(r"[=@]|[+-](?![\d.]|inf$)", cell) else cell
