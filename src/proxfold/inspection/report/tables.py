"""The findings as CSV files."""

from pathlib import Path

import pandas as pd

from proxfold.inspection.findings import Findings

TABLES = ("defects.csv", "flaws.csv", "not_inspected.csv", "pattern.csv")
NUMBER_FORMAT = "%.6g"


def write_tables(findings: Findings, folder: Path) -> None:
    """Write every table, so that one without rows still has its header."""
    pattern = pd.DataFrame({"position_mm": findings.positions_mm, "pattern": findings.pattern})
    tables = (findings.defects, findings.flaws, findings.not_inspected, pattern)
    for name, table in zip(TABLES, tables, strict=True):
        write_table(table, folder / name)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write one table; an unknown value leaves its cell empty."""
    table.to_csv(path, index=False, float_format=NUMBER_FORMAT)
