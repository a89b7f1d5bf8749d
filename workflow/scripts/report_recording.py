"""Inspect one recording, as ``proxfold reconstruct`` does."""

import logging

from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.report.writing import write_results
from proxfold.inspection.setup import Setup
from proxfold.paper.jobs.running import Task, run
from proxfold.paper.recordings.config import Choice


def main(task: Task[Choice]) -> None:
    """A report that makes no calls is a result too, and says why."""
    model = task.input("model") if "model" in task.paths else None
    setup = Setup.load(task.input("setup"))
    inspection = inspect_plate(task.paths["input"], setup, task.settings.method, model)
    write_results(inspection, task.out)
    findings = inspection.findings
    logging.getLogger("proxfold").info("%s %s", findings.verdict, findings.reason or "")


run(snakemake, Choice, main)
