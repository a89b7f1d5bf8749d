# A user's own matrix and signals: the networks of proxfold.unfold against tuned solvers.

own_problem = lambda w: config_of(w).problems[w.problem]
own_networks = lambda w: own_problem(w).trainings(config_of(w).seed)
own_scores = "results/{run}/problems/{problem}/scores"


rule problems:
    """The networks and the tuned solvers on each problem under `problems`."""
    input:
        figures(*(f"problem_{name}" for name in CONFIG.problems)),
        figures("training_problems") + tables("nmse_problems") if CONFIG.problems else [],


rule split_signals:
    """Split the signals into training, validation and test sets, and measure them."""
    input:
        operator=lambda w: own_problem(w).operator,
        signals=lambda w: own_problem(w).signals,
    output:
        sets="results/{run}/problems/{problem}/sets.npz",
    log:
        "results/{run}/logs/split_signals/{problem}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=10,
    params:
        split=lambda w: own_problem(w).split(),
        seed=lambda w: config_of(w).seed,
    script:
        "../scripts/split_signals.py"


rule train_unfolded:
    """Train one network of proxfold.unfold on the training signals."""
    input:
        sets="results/{run}/problems/{problem}/sets.npz",
    output:
        model="results/{run}/problems/{problem}/networks/{network}/model.npz",
        history="results/{run}/problems/{problem}/networks/{network}/history.csv",
    log:
        "results/{run}/logs/train_unfolded/{problem}-{network}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        training=lambda w: own_networks(w)[w.network],
    script:
        "../scripts/train_unfolded.py"


rule score_unfolded:
    """Score a problem's networks on its test set, layer by layer."""
    input:
        sets="results/{run}/problems/{problem}/sets.npz",
        models=each(
            "results/{run}/problems/{problem}/networks/{network}/model.npz", network=own_networks
        ),
    output:
        scores=directory("results/{run}/problems/{problem}/scores/networks"),
    log:
        "results/{run}/logs/score_unfolded/{problem}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=10,
    params:
        problem="{problem}",
        kinds=lambda w: list(own_networks(w)),
    script:
        "../scripts/score_unfolded.py"


rule solve_problem:
    """Tune FISTA and the linear estimate on the validation set, and score them."""
    input:
        sets="results/{run}/problems/{problem}/sets.npz",
    output:
        scores=directory("results/{run}/problems/{problem}/scores/solvers"),
    log:
        "results/{run}/logs/solve_problem/{problem}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        problem="{problem}",
        block=lambda w: own_problem(w).block,
        layers=lambda w: own_problem(w).layers,
        steps=lambda w: own_problem(w).solver_steps,
    script:
        "../scripts/solve_problem.py"


rule tabulate_problems:
    """List every method's NMSE on each problem."""
    input:
        parts=outputs_under(own_scores, problem=lambda w: sorted(config_of(w).problems)),
    output:
        table=table("nmse_problems"),
    log:
        "results/{run}/logs/tabulate_problems.log",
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


rule draw_problem:
    """Draw each method's NMSE against its layers or steps, with intervals."""
    input:
        scores=outputs_under(own_scores),
    output:
        figure=figure("problem_{problem}"),
    log:
        "results/{run}/logs/draw_problem/{problem}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        problem="{problem}",
        snr_db=lambda w: own_problem(w).snr_db,
        style=figure_style,
    script:
        "../scripts/draw_problem.py"
