# The covariance networks, and the studies on plates. proxfold.paper.covnet.plan declares the jobs.


localrules:
    draw_resolution,
    draw_decay,


use rule job as train_covnet_plates with:
    wildcard_constraints:
        script="train_covnet_plates",
    resources:
        mem_mb=3000,
        runtime=120,


use rule job as train_covnet_case with:
    wildcard_constraints:
        script="train_covnet_case",
    resources:
        mem_mb=3000,
        runtime=30,


use rule job as train_covnet_gaussian with:
    wildcard_constraints:
        script="train_covnet_gaussian",
    resources:
        mem_mb=2000,
        runtime=10,


use rule job as score_plates with:
    wildcard_constraints:
        script="score_plates",
    resources:
        mem_mb=2000,
        runtime=30,


use rule job as score_plates_rivals with:
    wildcard_constraints:
        script="score_plates_rivals",
    resources:
        mem_mb=2000,
        runtime=45,


use rule job as draw_resolution with:
    wildcard_constraints:
        script="draw_resolution",
    resources:
        mem_mb=500,
        runtime=5,


use rule job as draw_decay with:
    wildcard_constraints:
        script="draw_decay",
    resources:
        mem_mb=500,
        runtime=5,
