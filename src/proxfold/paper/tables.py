"""Renders a table as CSV, Markdown and LaTeX, with every cell kept as text."""

import re
from pathlib import Path

import pandas as pd


def save_table(table: pd.DataFrame, folder: Path) -> None:
    """Write ``table.csv``, ``table.md`` and ``table.tex`` from a table of strings."""
    table.map(_inert).to_csv(folder / "table.csv", index=False)
    markdown = table.map(lambda cell: re.sub(r"([\\|<>*\[\]`&])", r"\\\1", cell))
    text = markdown.to_markdown(index=False, disable_numparse=True)
    (folder / "table.md").write_text(f"{text}\n", encoding="utf-8")
    style = table.style.hide().format(escape="latex").format_index(escape="latex", axis="columns")
    style.to_latex(folder / "table.tex", hrules=True, encoding="utf-8")


def _inert(cell: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    return f"'{cell}" if re.match(r"[=@]|[+-](?![\d.]|inf$)", cell) else cell
