# Case 2 of the LBISTA paper, and its specimen. proxfold.paper.photothermal.plan declares the jobs.


localrules:
    generate_test_sets,
    get_specimens,
    tabulate_parameters,
    judge_photothermal,
    draw_setup,
    draw_convolution_case,
    draw_thermograms,
    draw_faces,
    draw_specimen,
    draw_study,
    draw_baselines,


use rule job as generate_test_sets with:
    wildcard_constraints:
        script="generate_test_sets",
    resources:
        mem_mb=1000,
        runtime=5,


use rule job as train_lbista with:
    wildcard_constraints:
        script="train_lbista",
    resources:
        mem_mb=2000,
        runtime=30,


use rule job as score_networks with:
    wildcard_constraints:
        script="score_networks",
    resources:
        mem_mb=2000,
        runtime=10,


use rule job as solve_test_sets with:
    wildcard_constraints:
        script="solve_test_sets",
    resources:
        mem_mb=2000,
        runtime=20,


use rule job as get_specimens with:
    wildcard_constraints:
        script="get_specimens",
    resources:
        mem_mb=1000,
        runtime=5,


use rule job as solve_specimens with:
    wildcard_constraints:
        script="solve_specimens",
    resources:
        mem_mb=2000,
        runtime=20,


use rule job as apply_networks with:
    wildcard_constraints:
        script="apply_networks",
    resources:
        mem_mb=2000,
        runtime=10,


use rule job as tabulate_parameters with:
    wildcard_constraints:
        script="tabulate_parameters",
    resources:
        mem_mb=500,
        runtime=5,


use rule job as judge_photothermal with:
    wildcard_constraints:
        script="judge_photothermal",
    resources:
        mem_mb=500,
        runtime=5,


use rule job as draw_setup with:
    wildcard_constraints:
        script="draw_setup",
    resources:
        mem_mb=1000,
        runtime=5,


use rule job as draw_convolution_case with:
    wildcard_constraints:
        script="draw_convolution_case",
    resources:
        mem_mb=1000,
        runtime=5,


use rule job as draw_thermograms with:
    wildcard_constraints:
        script="draw_thermograms",
    resources:
        mem_mb=1000,
        runtime=5,


use rule job as draw_faces with:
    wildcard_constraints:
        script="draw_faces",
    resources:
        mem_mb=1000,
        runtime=5,


use rule job as draw_specimen with:
    wildcard_constraints:
        script="draw_specimen",
    resources:
        mem_mb=1000,
        runtime=5,


use rule job as draw_study with:
    wildcard_constraints:
        script="draw_study",
    resources:
        mem_mb=1000,
        runtime=5,


use rule job as draw_baselines with:
    wildcard_constraints:
        script="draw_baselines",
    resources:
        mem_mb=1000,
        runtime=5,
