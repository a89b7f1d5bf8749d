# Case 1 of the LBISTA paper: block-sparse signals, measured by a Gaussian matrix.

from proxfold.paper.gaussian import recipes as gaussian

block_size = lambda w: config_of(w).gaussian.block_size
compared_sizes = lambda w: sorted(set(config_of(w).gaussian.compared_block_sizes))
gaussian_networks = lambda w: gaussian.networks(config_of(w), int(w.size))
gaussian_sets = lambda w: f"results/{w.run}/gaussian/size{block_size(w)}/sets.npz"
gaussian_scores = outputs_under("results/{run}/gaussian/size{size}/scores", size=block_size)


wildcard_constraints:
    size=r"\d+",


rule gaussian:
    """Case 1 of the LBISTA paper: Figures 2, 3 and 4."""
    input:
        figures("lbista_fig02", "lbista_fig03", "lbista_fig04"),
        figures("training_gaussian"),
        tables("nmse_gaussian", "claims_gaussian", "comparisons_gaussian", "times_gaussian", "untied_gain"),


rule generate_gaussian:
    """Draw the matrix and the test sets at one block size."""
    output:
        sets="results/{run}/gaussian/size{size}/sets.npz",
    log:
        "results/{run}/logs/generate_gaussian/{size}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        sets=lambda w: gaussian.test_sets(config_of(w), int(w.size)),
    script:
        "../scripts/generate_gaussian.py"


rule train_gaussian:
    """Train one unfolded network on fresh draws of the problem."""
    output:
        model="results/{run}/gaussian/size{size}/networks/{network}/model.npz",
        history="results/{run}/gaussian/size{size}/networks/{network}/history.csv",
    log:
        "results/{run}/logs/train_gaussian/{size}-{network}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        recipe=lambda w: gaussian_networks(w)[w.network],
    script:
        "../scripts/train_gaussian.py"


rule train_message_passing:
    """Train the library's default network, and score it layer by layer."""
    input:
        sets="results/{run}/gaussian/size{size}/sets.npz",
    output:
        model="results/{run}/gaussian/size{size}/message_passing/model.npz",
        history="results/{run}/gaussian/size{size}/message_passing/history.csv",
        scores=directory("results/{run}/gaussian/size{size}/scores/message_passing"),
    log:
        "results/{run}/logs/train_message_passing/{size}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        layers=lambda w: config_of(w).gaussian.layers,
        steps=lambda w: config_of(w).gaussian.message_passing_steps,
    script:
        "../scripts/train_message_passing.py"


rule score_gaussian:
    """Score the networks of one block size, layer by layer."""
    input:
        sets="results/{run}/gaussian/size{size}/sets.npz",
        models=each("results/{run}/gaussian/size{size}/networks/{network}/model.npz", network=gaussian_networks),
    output:
        scores=directory("results/{run}/gaussian/size{size}/scores/networks"),
    log:
        "results/{run}/logs/score_gaussian/{size}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=5,
    script:
        "../scripts/score_gaussian.py"


rule solve_gaussian:
    """Tune and score the classical solvers, and the limit of a known support."""
    input:
        sets="results/{run}/gaussian/size{size}/sets.npz",
    output:
        scores=directory("results/{run}/gaussian/size{size}/scores/solvers"),
    log:
        "results/{run}/logs/solve_gaussian/{size}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        solvers=lambda w: gaussian.solvers(config_of(w)),
    script:
        "../scripts/solve_gaussian.py"


rule tabulate_gaussian:
    """List every method's NMSE on case 1."""
    input:
        parts=gaussian_scores,
    output:
        table=table("nmse_gaussian"),
    log:
        "results/{run}/logs/tabulate_gaussian.log",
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


rule time_gaussian:
    """Time BISTA and tied LBISTA at each block size."""
    input:
        models=each("results/{run}/gaussian/size{size}/networks/lbista_tied/model.npz", size=compared_sizes),
    output:
        times=table("times_gaussian"),
    log:
        "results/{run}/logs/time_gaussian.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=5,
    params:
        bista=lambda w: gaussian.paper_bista(config_of(w)),
    script:
        "../scripts/time_gaussian.py"


rule compare_tying:
    """Work out the gain of untied over tied learning at each block size."""
    input:
        scores=each("results/{run}/gaussian/size{size}/scores/networks", size=compared_sizes),
    output:
        gain=table("untied_gain"),
    log:
        "results/{run}/logs/compare_tying.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        sizes=compared_sizes,
    script:
        "../scripts/compare_tying.py"


rule judge_gaussian:
    """Check the paper's claims on case 1, and compare its networks with tuned solvers."""
    input:
        scores=gaussian_scores,
        times="results/{run}/tables/times_gaussian.csv",
        gain="results/{run}/tables/untied_gain.csv",
    output:
        findings="results/{run}/gaussian/findings.csv",
        comparisons=table("comparisons_gaussian"),
    log:
        "results/{run}/logs/judge_gaussian.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        footing=lambda w: gaussian.footing(config_of(w)),
    script:
        "../scripts/judge_gaussian.py"


rule draw_gaussian_data:
    """Draw Figure 2: the matrix and the training data."""
    input:
        sets=gaussian_sets,
    output:
        figure=figure("lbista_fig02"),
    log:
        "results/{run}/logs/draw_gaussian_data.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_gaussian_data.py"


rule draw_gaussian_case:
    """Draw Figure 3: reconstructions, their NMSE and their time."""
    input:
        sets=gaussian_sets,
        scores=gaussian_scores,
        times="results/{run}/tables/times_gaussian.csv",
    output:
        figure=figure("lbista_fig03"),
    log:
        "results/{run}/logs/draw_gaussian_case.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_gaussian_case.py"


rule draw_untied_gain:
    """Draw Figure 4: the gain of untied over tied learning."""
    input:
        gain="results/{run}/tables/untied_gain.csv",
    output:
        figure=figure("lbista_fig04"),
    log:
        "results/{run}/logs/draw_untied_gain.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_untied_gain.py"
