# Case 1 of the LBISTA paper. proxfold.paper.gaussian.plan declares the jobs.


localrules:
    generate_gaussian,
    compare_tying,
    judge_gaussian,
    draw_gaussian_data,
    draw_gaussian_case,
    draw_untied_gain,


use rule job as generate_gaussian with:
    wildcard_constraints:
        script="generate_gaussian",
    resources:
        mem_mb=500,
        runtime=5,


use rule job as train_gaussian with:
    wildcard_constraints:
        script="train_gaussian",
    resources:
        mem_mb=2000,
        runtime=30,


use rule job as score_gaussian with:
    wildcard_constraints:
        script="score_gaussian",
    resources:
        mem_mb=2000,
        runtime=5,


use rule job as solve_gaussian with:
    wildcard_constraints:
        script="solve_gaussian",
    resources:
        mem_mb=2000,
        runtime=10,


use rule job as time_gaussian with:
    wildcard_constraints:
        script="time_gaussian",
    resources:
        mem_mb=2000,
        runtime=5,


use rule job as compare_tying with:
    wildcard_constraints:
        script="compare_tying",
    resources:
        mem_mb=500,
        runtime=5,


use rule job as judge_gaussian with:
    wildcard_constraints:
        script="judge_gaussian",
    resources:
        mem_mb=500,
        runtime=5,


use rule job as draw_gaussian_data with:
    wildcard_constraints:
        script="draw_gaussian_data",
    resources:
        mem_mb=1000,
        runtime=5,


use rule job as draw_gaussian_case with:
    wildcard_constraints:
        script="draw_gaussian_case",
    resources:
        mem_mb=1000,
        runtime=5,


use rule job as draw_untied_gain with:
    wildcard_constraints:
        script="draw_untied_gain",
    resources:
        mem_mb=1000,
        runtime=5,
