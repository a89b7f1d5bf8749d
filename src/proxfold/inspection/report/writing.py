"""Writes an inspection's files, so that a run that fails leaves the earlier ones as they were."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from proxfold.base.errors import InputError
from proxfold.base.files import replacing, require_folder
from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.page import render_page


def require_writable(folder: Path, inputs: Sequence[Path]) -> None:
    """Refuse, before any long work, a folder that cannot take the results or holds the input."""
    if any(folder.resolve() == path.resolve() for path in inputs):
        raise InputError(f"{folder}: is the input; give the results a folder of their own")
    require_folder(folder)


def write_results(inspection: Inspection, folder: Path) -> None:
    """Write all files as drafts, and only then put them in the place of the old ones."""
    findings = inspection.findings
    tables = {
        "pattern.csv": pd.DataFrame(
            {"position_mm": findings.positions_mm, "pattern": findings.pattern}
        ),
        "defects.csv": findings.defects,
        "not_inspected.csv": findings.not_inspected,
    }
    texts = {name: table.to_csv(index=False, float_format="%.6g") for name, table in tables.items()}
    texts["report.html"] = render_page(inspection)
    with ExitStack() as drafts:
        for name, text in texts.items():
            drafts.enter_context(replacing(folder / name)).write_text(text, "utf-8", "replace")
