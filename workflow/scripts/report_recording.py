"""Inspect one recording, as ``proxfold reconstruct`` does."""

import logging

from proxfold.inspection.inspection import inspect_plate
from proxfold.inspection.report.writing import write_results
from proxfold.inspection.setup import Setup
from proxfold.paper.jobs.running import Job, run


def main(job: Job, method: str | None) -> None:
    """A report that makes no calls is a result too, and says why."""
    setup = Setup.load(job.input.setup)
    inspection = inspect_plate([job.input.recording], setup, method, job.input.model or None)
    write_results(inspection, job.output.report)
    findings = inspection.findings
    logging.getLogger("proxfold").info("%s %s", findings.verdict, findings.reason or "")


run(snakemake, main)
