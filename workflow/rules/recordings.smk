# Reports on a user's own recordings.

from proxfold.inspection.report import TEMPLATE
from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL

recording = lambda w: config_of(w).recordings.plates[w.plate]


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
        page=TEMPLATE,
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
