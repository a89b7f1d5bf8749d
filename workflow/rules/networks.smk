# One network of the LBISTA paper on its own, such as `snakemake gaussian_lbista_tied`.

NETWORKS = {
    "gaussian": gaussian.NETWORKS,
    **{name: photothermal.network_names(CONFIG, name) for name in ("structured", "uniform")},
}

case_folder = lambda w: f"gaussian/size{block_size(w)}" if w.case == "gaussian" else f"photothermal/{w.case}"
network_file = lambda name: lambda w: [f"results/{w.run}/{case_folder(w)}/networks/{w.network}/{name}"]


wildcard_constraints:
    case="|".join(NETWORKS),


for case, network in ((case, network) for case in NETWORKS for network in NETWORKS[case]):

    rule:
        """Train one network, and give its NMSE after each layer and its losses."""
        name:
            f"{case}_{network}"
        input:
            tables(f"network_{case}_{network}"),
            figures(f"network_{case}_{network}"),


rule score_gaussian_network:
    """Score one network of case 1, layer by layer."""
    input:
        sets=gaussian_sets,
        models=network_file("model.npz"),
    output:
        scores=directory("results/{run}/networks/{case}/{network}"),
    log:
        "results/{run}/logs/score_gaussian_network/{case}-{network}.log",
    wildcard_constraints:
        case="gaussian",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=5,
    script:
        "../scripts/score_gaussian.py"


rule score_photothermal_network:
    """Score one network of case 2, layer by layer."""
    input:
        sets="results/{run}/photothermal/{case}/sets.npz",
        models=network_file("model.npz"),
    output:
        scores=directory("results/{run}/networks/{case}/{network}"),
    log:
        "results/{run}/logs/score_photothermal_network/{case}-{network}.log",
    wildcard_constraints:
        case="structured|uniform",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    script:
        "../scripts/score_networks.py"


rule tabulate_network:
    """List one network's NMSE after each layer."""
    input:
        parts=["results/{run}/networks/{case}/{network}"],
    output:
        table=table("network_{case}_{network}"),
    log:
        "results/{run}/logs/tabulate_network/{case}-{network}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        name="curves",
    script:
        "../scripts/join_tables.py"


rule draw_network:
    """Draw one network's training and validation loss."""
    input:
        histories=network_file("history.csv"),
    output:
        figure=figure("network_{case}_{network}"),
    log:
        "results/{run}/logs/draw_network/{case}-{network}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        titles=lambda w: [f"{w.case} {w.network}"],
        style=figure_style,
    script:
        "../scripts/draw_training.py"
