# Reports on a user's own recordings. The jobs are declared in proxfold.paper.recordings.plan.


use rule job as report_recording with:
    wildcard_constraints:
        script="report_recording",
    resources:
        mem_mb=2000,
        runtime=30,
