# Case 2 of the LBISTA paper, under structured and under uniform light, and the paper's specimen.

from proxfold.paper.photothermal import recipes as photothermal

photothermal_networks = lambda w: photothermal.networks(config_of(w), w.problem)
photothermal_scores = outputs_under(
    "results/{run}/photothermal/{problem}/scores", problem=["structured", "uniform"]
)
# Figure 9 studies tied networks, and Figure 10 untied ones.
study_panels = lambda w: photothermal.panels(config_of(w), tied=w.study == "fig09")
specimen_scores = each(
    "results/{run}/photothermal/specimen/scores/{part}",
    part=["solvers", "networks", "fig09", "fig10"],
)


wildcard_constraints:
    study="fig09|fig10",


rule photothermal:
    """Case 2 of the LBISTA paper, and its specimen: Figures 1 and 5 to 10, and Table I."""
    input:
        figures("lbista_fig01", *expand("lbista_fig{n:02}", n=range(5, 11)), "lbista_baselines"),
        figures("training_photothermal"),
        tables("nmse_photothermal", "claims_photothermal", "comparisons_photothermal"),
        tables("specimen", "lbista_table1", "authors"),


rule generate_test_sets:
    """Draw the test sets of one photothermal problem."""
    output:
        sets="results/{run}/photothermal/{problem}/sets.npz",
    log:
        "results/{run}/logs/generate_test_sets/{problem}.log",
    wildcard_constraints:
        problem="structured|uniform",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        sets=lambda w: photothermal.test_sets(config_of(w), w.problem),
    script:
        "../scripts/generate_test_sets.py"


rule train_lbista:
    """Train one unfolded network on fresh draws of a photothermal problem."""
    output:
        model="results/{run}/photothermal/{problem}/networks/{network}/model.npz",
        history="results/{run}/photothermal/{problem}/networks/{network}/history.csv",
    log:
        "results/{run}/logs/train_lbista/{problem}-{network}.log",
    wildcard_constraints:
        problem="structured|uniform",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        recipe=lambda w: photothermal_networks(w)[w.network],
    script:
        "../scripts/train_lbista.py"


rule score_networks:
    """Score a problem's networks, layer by layer."""
    input:
        sets="results/{run}/photothermal/{problem}/sets.npz",
        models=each(
            "results/{run}/photothermal/{problem}/networks/{network}/model.npz",
            network=photothermal_networks,
        ),
    output:
        scores=directory("results/{run}/photothermal/{problem}/scores/networks"),
    log:
        "results/{run}/logs/score_networks/{problem}.log",
    wildcard_constraints:
        problem="structured|uniform",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    script:
        "../scripts/score_networks.py"


rule solve_as_paper:
    """Score BISTA with the settings of Table I."""
    input:
        sets="results/{run}/photothermal/{problem}/sets.npz",
    output:
        scores=directory("results/{run}/photothermal/{problem}/scores/bista"),
    log:
        "results/{run}/logs/solve_as_paper/{problem}.log",
    wildcard_constraints:
        problem="structured|uniform",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        solvers=lambda w: photothermal.solvers(config_of(w), w.problem, tuned=False),
    script:
        "../scripts/solve_test_sets.py"


rule solve_tuned:
    """Tune BISTA and non-negative FISTA on validation data, and score them."""
    input:
        sets="results/{run}/photothermal/{problem}/sets.npz",
    output:
        scores=directory("results/{run}/photothermal/{problem}/scores/tuned_solvers"),
    log:
        "results/{run}/logs/solve_tuned/{problem}.log",
    wildcard_constraints:
        problem="structured|uniform",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        solvers=lambda w: photothermal.solvers(config_of(w), w.problem, tuned=True),
    script:
        "../scripts/solve_test_sets.py"


rule tabulate_photothermal:
    """List every method's NMSE on both photothermal problems."""
    input:
        parts=photothermal_scores,
    output:
        table=table("nmse_photothermal"),
    log:
        "results/{run}/logs/tabulate_photothermal.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        name="nmse",
    script:
        "../scripts/join_tables.py"


rule get_specimens:
    """Simulate the specimen's maximum thermograms, or take the user's own."""
    input:
        own=lambda w: config_of(w).photothermal.thermograms or [],
    output:
        specimens="results/{run}/photothermal/specimen/thermograms.npz",
    log:
        "results/{run}/logs/get_specimens.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        filming=lambda w: photothermal.specimens(config_of(w)),
    script:
        "../scripts/get_specimens.py"


rule solve_specimens:
    """Run the classical solvers on the specimens."""
    input:
        specimens="results/{run}/photothermal/specimen/thermograms.npz",
    output:
        scores=directory("results/{run}/photothermal/specimen/scores/solvers"),
    log:
        "results/{run}/logs/solve_specimens.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        solvers=lambda w: photothermal.specimen_solvers(config_of(w)),
    script:
        "../scripts/solve_specimens.py"


rule apply_networks:
    """Run the networks of Figure 5 on the specimens."""
    input:
        specimens="results/{run}/photothermal/specimen/thermograms.npz",
        models=each(
            "results/{run}/photothermal/structured/networks/{network}/model.npz",
            network=[label.method for label in photothermal.FIGURE_8],
        ),
    output:
        scores=directory("results/{run}/photothermal/specimen/scores/networks"),
    log:
        "results/{run}/logs/apply_networks.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        labels=photothermal.FIGURE_8,
    script:
        "../scripts/apply_networks.py"


rule train_panel:
    """Train the network of one panel of Figure 9 or 10, by Algorithm 4."""
    output:
        model="results/{run}/photothermal/{study}/{panel}/model.npz",
        history="results/{run}/photothermal/{study}/{panel}/history.csv",
    log:
        "results/{run}/logs/train_panel/{study}-{panel}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        recipe=lambda w: study_panels(w)[w.panel][1],
    script:
        "../scripts/train_lbista.py"


rule apply_panels:
    """Run the networks of Figure 9 or 10 on the specimens."""
    input:
        specimens="results/{run}/photothermal/specimen/thermograms.npz",
        models=each("results/{run}/photothermal/{study}/{panel}/model.npz", panel=study_panels),
    output:
        scores=directory("results/{run}/photothermal/specimen/scores/{study}"),
    log:
        "results/{run}/logs/apply_panels/{study}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        labels=lambda w: [label for label, _ in study_panels(w).values()],
    script:
        "../scripts/apply_networks.py"


rule tabulate_specimens:
    """List the scores of Figures 8 to 10."""
    input:
        parts=specimen_scores,
    output:
        table=table("specimen"),
    log:
        "results/{run}/logs/tabulate_specimens.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        name="specimen",
    script:
        "../scripts/join_tables.py"


rule tabulate_parameters:
    """Write Table I from the recipes that are really run."""
    output:
        table=table("lbista_table1"),
    log:
        "results/{run}/logs/tabulate_parameters.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        recipes=lambda w: photothermal.table_one_columns(config_of(w)),
    script:
        "../scripts/tabulate_parameters.py"


rule judge_photothermal:
    """Check the paper's claims on case 2, and compare with tuned solvers and its authors' networks."""
    input:
        scores=photothermal_scores,
        specimen=specimen_scores,
    output:
        findings="results/{run}/photothermal/findings.csv",
        comparisons=table("comparisons_photothermal"),
        authors=table("authors"),
    log:
        "results/{run}/logs/judge_photothermal.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        footing=lambda w: photothermal.footing(config_of(w)),
    script:
        "../scripts/judge_photothermal.py"


rule draw_setup:
    """Draw Figure 1: the specimen under the laser array."""
    output:
        figure=figure("lbista_fig01"),
    log:
        "results/{run}/logs/draw_setup.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        plate=lambda w: config_of(w).photothermal.plate,
        specimen=lambda w: config_of(w).photothermal.specimen,
        style=figure_style,
    script:
        "../scripts/draw_setup.py"


rule draw_convolution_case:
    """Draw Figure 5: case 2, its reconstructions and their NMSE."""
    input:
        sets="results/{run}/photothermal/structured/sets.npz",
        scores=each(
            "results/{run}/photothermal/structured/scores/{part}", part=["networks", "bista"]
        ),
    output:
        figure=figure("lbista_fig05"),
    log:
        "results/{run}/logs/draw_convolution_case.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_convolution_case.py"


rule draw_thermograms:
    """Draw Figure 6: the specimen's maximum thermograms."""
    input:
        specimens="results/{run}/photothermal/specimen/thermograms.npz",
    output:
        figure=figure("lbista_fig06"),
    log:
        "results/{run}/logs/draw_thermograms.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_thermograms.py"


rule draw_faces:
    """Draw Figure 7: the specimen's two faces."""
    output:
        figure=figure("lbista_fig07"),
    log:
        "results/{run}/logs/draw_faces.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        plate=lambda w: config_of(w).photothermal.plate,
        specimen=lambda w: config_of(w).photothermal.specimen,
        style=figure_style,
    script:
        "../scripts/draw_faces.py"


rule draw_specimen:
    """Draw Figure 8: BISTA against LBISTA on the specimen, and the tuned solvers."""
    input:
        specimens="results/{run}/photothermal/specimen/thermograms.npz",
        scores=each(
            "results/{run}/photothermal/specimen/scores/{part}", part=["solvers", "networks"]
        ),
    output:
        figure=figure("lbista_fig08"),
    log:
        "results/{run}/logs/draw_specimen.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_specimen.py"


rule draw_study:
    """Draw Figure 9 or 10: one trained network in each panel."""
    input:
        specimens="results/{run}/photothermal/specimen/thermograms.npz",
        scores="results/{run}/photothermal/specimen/scores/{study}",
    output:
        figure=figure("lbista_{study}"),
    log:
        "results/{run}/logs/draw_study/{study}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_study.py"


rule draw_baselines:
    """Draw every method's NMSE against its steps, on both problems."""
    input:
        scores=photothermal_scores,
    output:
        figure=figure("lbista_baselines"),
    log:
        "results/{run}/logs/draw_baselines.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_baselines.py"
