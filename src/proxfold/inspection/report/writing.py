"""Writes an inspection's files, so that a run that fails leaves the earlier ones as they were."""

import json
from collections.abc import Sequence
from pathlib import Path

from proxfold.base.errors import InputError
from proxfold.base.folders import require_results, writing_results
from proxfold.inspection.inspection import Inspection
from proxfold.inspection.report.absorption import ABSORPTION_FILES, write_absorption
from proxfold.inspection.report.page import render_page
from proxfold.inspection.report.results import results_of
from proxfold.inspection.report.tables import TABLES, write_tables
from proxfold.inspection.setup import Setup
from proxfold.recordings.folders import list_input

PAGE, RESULTS = "report.html", "results.json"


def require_writable(
    folder: Path,
    recording: Sequence[Path],
    setup: Setup,
    other_inputs: Sequence[Path | None] = (),
    force: bool = False,
) -> None:
    """Refuse, before any long work, a folder in which the results would destroy a file."""
    # The next run would take the tables for a part of the recording.
    if any(folder.resolve() == path.resolve() for path in recording):
        raise InputError(f"{folder}: is the input; give the results a folder of their own")
    names = [PAGE, RESULTS, *TABLES, *(ABSORPTION_FILES if setup.light else ())]
    light = setup.light.files if setup.light else []
    require_results(folder, names, [*list_input(recording).files, *light, *other_inputs], force)


def write_results(inspection: Inspection, folder: Path, force: bool = False) -> None:
    """Write all files as drafts, and only then put them in the place of the last run's.

    Args:
        inspection: Its inputs are never replaced.
        folder: Where the files go.
        force: Allows replacing files that proxfold did not write, or that were edited since.
    """
    results = results_of(inspection)
    with writing_results(folder, list(inspection.hashes), force) as drafts:
        write_tables(inspection.findings, drafts)
        write_absorption(inspection, drafts)
        (drafts / RESULTS).write_text(json.dumps(results, indent=1, allow_nan=False) + "\n")
        (drafts / PAGE).write_text(render_page(inspection, results), "utf-8", "replace")
