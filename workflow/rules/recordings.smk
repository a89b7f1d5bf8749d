# Reports on a user's own recordings.

import proxfold.inspection.report
from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL

recording = lambda w: config_of(w).recordings.plates[w.plate]
# The page's templates, styles and scripts are not Python, but they shape the report.
PAGE_FILES = sorted(
    file
    for file in Path(proxfold.inspection.report.__file__).parent.rglob("*.*")
    if file.suffix not in (".py", ".pyc")
)


rule recordings:
    """A defect report for each plate under `recordings`."""
    input:
        [f"results/{PRESET}/reports/{plate}" for plate in CONFIG.recordings.plates],


rule report_recording:
    """Inspect one recording, as `proxfold reconstruct` does."""
    input:
        recording=lambda w: recording(w).input,
        setup=lambda w: recording(w).setup,
        model=lambda w: recording(w).model or [],
        shipped=SHIPPED_MODEL,
        page=PAGE_FILES,
    output:
        report=directory("results/{run}/reports/{plate}"),
    log:
        "results/{run}/logs/report_recording/{plate}.log",
    wildcard_constraints:
        plate=NAME_PATTERN,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        method=lambda w: recording(w).method,
    script:
        "../scripts/report_recording.py"
