# What spans the experiments.

JOINT_TABLES = [name for name in ("nmse", "claims", "comparisons", "times") if parts_of(name)]

# The report's front page shows the claims, if there are any.
config.update(has_claims="claims" in JOINT_TABLES)

PRODUCTS = [*products_of(*chosen_experiments()), *tables(*JOINT_TABLES), *products_of("sweeps")]


rule join_experiments:
    """Join the experiments' rows of nmse, claims, comparisons or times."""
    input:
        parts=lambda w: parts_of(w.joint),
    output:
        table=table("{joint}"),
    log:
        "results/{run}/logs/join_experiments/{joint}.log",
    wildcard_constraints:
        joint="nmse|claims|comparisons|times",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/join_tables.py"


rule weigh_claims:
    """Give each claim its verdict, from the findings of all of an experiment's runs."""
    input:
        seeds=each("results/{repeat}/{judged}/findings.csv", repeat=lambda w: RUNS.repeats(w.run, w.judged)[0]),
        longer=each("results/{repeat}/{judged}/findings.csv", repeat=lambda w: RUNS.repeats(w.run, w.judged)[1]),
    output:
        claims=table("claims_{judged}"),
    log:
        "results/{run}/logs/weigh_claims/{judged}.log",
    wildcard_constraints:
        judged="gaussian|photothermal|images",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/weigh_claims.py"


rule draw_training:
    """Draw the training and validation loss of each of an experiment's networks."""
    input:
        histories=lambda w: histories_of(w.experiment),
    output:
        figure=figure("training_{experiment}"),
    log:
        "results/{run}/logs/draw_training/{experiment}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        # A network's title is its folder, such as "size32 lbista_tied".
        titles=lambda w, input: [
            " ".join(part for part in Path(path).parts[3:-1] if part != "networks")
            for path in input.histories
        ],
        style=figure_style,
    script:
        "../scripts/draw_training.py"


rule record:
    """The table of every job behind the figures and tables."""
    input:
        tables("record"),


rule record_jobs:
    """List every job with its digest, commit, libraries, device and cost."""
    input:
        products=[path for path in PRODUCTS if path.endswith((".csv", ".png"))],
    output:
        table=table("record"),
    log:
        "results/{run}/logs/record_jobs.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        records=lambda w, input: [job.record for job in jobs_behind(input.products)],
    script:
        "../scripts/record_jobs.py"


records_of = lambda wildcards, input: [maker_of(path).record for path in input]


# The package's files are not declared as outputs: other jobs read them, and must not cause training.
rule models:
    """Train all the models that ship in the package, and replace them."""
    input:
        models=[f"results/{PRESET}/models/{name}/model.npz" for name in SHIPPED_MODELS],
    log:
        f"results/{PRESET}/logs/models.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        shipped=list(SHIPPED_MODELS.values()),
        records=records_of,
    script:
        "../scripts/ship_models.py"


for name, shipped in SHIPPED_MODELS.items():

    rule:
        """Train one shipped model, and replace it."""
        name:
            f"models_{name}"
        input:
            models=[f"results/{PRESET}/models/{name}/model.npz"],
        log:
            f"results/{PRESET}/logs/models_{name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            shipped=[shipped],
            records=records_of,
        script:
            "../scripts/ship_models.py"


rule prune:
    """Remove the kept trainings that neither the configuration nor any result rests on."""
    log:
        f"results/{PRESET}/logs/prune.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        wanted=in_one_line(lambda w: [job.fingerprint.digest for job in jobs_behind(PRODUCTS)]),
    script:
        "../scripts/prune_trainings.py"
