# The covariance networks, and the studies on simulated plates.

from proxfold.paper.covnet import recipes as covnet
from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL

SHIPPED_MODELS["covnet"] = SHIPPED_MODEL

covnet_problems = lambda w: covnet.problems(config_of(w))
rival_networks = lambda w: covnet.rival_networks(config_of(w), w.frames)


wildcard_constraints:
    frames="peak|all",
    trials="plates|corners|decay",


rule covnet:
    """The covariance networks against the LBISTA paper's methods."""
    input:
        figures("resolution", "decay"),
        figures("training_covnet") if covnet.problems(CONFIG) or CONFIG.covnet.rivals.lbista else [],
        tables(*covnet.study(CONFIG).tables),
        tables("nmse_covnet") if covnet.problems(CONFIG) else [],


rule train_covnet_plates:
    """Train the covariance network that ships in the package."""
    output:
        model="results/{run}/models/covnet/model.npz",
        history="results/{run}/models/covnet/history.csv",
    log:
        "results/{run}/logs/train_covnet_plates.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=3000,
        runtime=240,
    params:
        recipe=lambda w: config_of(w).covnet.shipped,
    script:
        "../scripts/train_covnet_plates.py"


rule train_covnet_case:
    """Train a covariance network for one photothermal problem, and score it."""
    input:
        sets="results/{run}/photothermal/{problem}/sets.npz",
    output:
        model="results/{run}/covnet/{problem}/model.npz",
        history="results/{run}/covnet/{problem}/history.csv",
        scores=directory("results/{run}/covnet/{problem}/scores"),
    log:
        "results/{run}/logs/train_covnet_case/{problem}.log",
    wildcard_constraints:
        problem="structured|uniform",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=3000,
        runtime=30,
    params:
        recipe=lambda w: covnet.case_recipe(config_of(w), w.problem),
    script:
        "../scripts/train_covnet_case.py"


rule train_covnet_gaussian:
    """Train the covariance network for case 1, and score it."""
    input:
        sets=gaussian_sets,
    output:
        model="results/{run}/covnet/gaussian/model.npz",
        history="results/{run}/covnet/gaussian/history.csv",
        scores=directory("results/{run}/covnet/gaussian/scores"),
    log:
        "results/{run}/logs/train_covnet_gaussian.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        recipe=lambda w: covnet.gaussian_recipe(config_of(w)),
    script:
        "../scripts/train_covnet_gaussian.py"


rule tabulate_covnet:
    """List the covariance networks' NMSE on the paper's problems."""
    input:
        parts=each("results/{run}/covnet/{problem}/scores", problem=covnet_problems),
    output:
        table=table("nmse_covnet"),
    log:
        "results/{run}/logs/tabulate_covnet.log",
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


rule score_plates:
    """Score the shipped covariance network on simulated plates."""
    input:
        model=SHIPPED_MODEL,
    output:
        scores=directory("results/{run}/covnet/plates/scores"),
    log:
        "results/{run}/logs/score_plates.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        study=lambda w: covnet.study(config_of(w)),
    script:
        "../scripts/score_plates.py"


rule train_rival:
    """Train an LBISTA network for the simulated plates."""
    output:
        model="results/{run}/covnet/rivals/{frames}/networks/{network}/model.npz",
        history="results/{run}/covnet/rivals/{frames}/networks/{network}/history.csv",
    log:
        "results/{run}/logs/train_rival/{frames}-{network}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        recipe=lambda w: rival_networks(w)[w.network],
    script:
        "../scripts/train_lbista.py"


rule score_plates_rivals:
    """Score the tuned solvers and the LBISTA networks on simulated plates."""
    input:
        models=each("results/{run}/covnet/rivals/{frames}/networks/{network}/model.npz", network=rival_networks),
    output:
        scores="results/{run}/covnet/rivals/{frames}/resolution.csv",
    log:
        "results/{run}/logs/score_plates_rivals/{frames}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=45,
    params:
        study=lambda w: covnet.rival_study(config_of(w), w.frames),
    script:
        "../scripts/score_plates_rivals.py"


rule tabulate_resolution:
    """List what each method resolves, splits and calls falsely."""
    input:
        parts=lambda w: [
            *expand("results/{run}/covnet/rivals/{frames}/resolution.csv", run=w.run, frames=config_of(w).covnet.frames),
            f"results/{w.run}/covnet/plates/scores",
            *expand("results/{run}/light/{frames}/resolution.csv", run=w.run, frames=config_of(w).covnet.frames),
        ],
    output:
        table=table("resolution"),
    log:
        "results/{run}/logs/tabulate_resolution.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        name="resolution",
    script:
        "../scripts/join_tables.py"


rule tabulate_plates:
    """List the shipped network's scores in one kind of trial."""
    input:
        parts=["results/{run}/covnet/plates/scores"],
    output:
        table=table("{trials}"),
    log:
        "results/{run}/logs/tabulate_plates/{trials}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        name="{trials}",
    script:
        "../scripts/join_tables.py"


rule draw_resolution:
    """Draw what each method resolves, splits and calls falsely."""
    input:
        table="results/{run}/tables/resolution.csv",
    output:
        figure=figure("resolution"),
    log:
        "results/{run}/logs/draw_resolution.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_resolution.py"


rule draw_decay:
    """Draw how the shipped network's results decay with noise and a wrong diffusivity."""
    input:
        table="results/{run}/tables/decay.csv",
    output:
        figure=figure("decay"),
    log:
        "results/{run}/logs/draw_decay.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_decay.py"
