# A target over a grid of settings. Each point is a run of its own, under results/PRESET/sweeps/,
# but a job that two runs have in common is done once.

SWEPT_TABLES = {name: swept_table(name) for name in CONFIG.sweeps}


wildcard_constraints:
    sweep=NAME_PATTERN,


rule sweeps:
    """One table and one figure for each entry under `sweeps`."""
    input:
        [tables(f"sweep_{name}") + figures(f"sweep_{name}") for name in CONFIG.sweeps],


rule tabulate_sweep:
    """Join the tables of a sweep's points, with a column for each key."""
    input:
        tables=lambda w: [
            f"results/{run}/tables/{SWEPT_TABLES[w.sweep]}.csv" for run in RUNS.points(w.sweep)
        ],
    output:
        table=table("sweep_{sweep}"),
    log:
        "results/{run}/logs/tabulate_sweep/{sweep}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        points=lambda w: [list(point.items()) for point in RUNS.points(w.sweep).values()],
    script:
        "../scripts/tabulate_sweep.py"


rule draw_sweep:
    """Draw a sweep's results against its first key, with intervals."""
    input:
        table="results/{run}/tables/sweep_{sweep}.csv",
    output:
        figure=figure("sweep_{sweep}"),
    log:
        "results/{run}/logs/draw_sweep/{sweep}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        swept=lambda w: list(CONFIG.sweeps[w.sweep].over),
        value=lambda w: CONFIG.sweeps[w.sweep].value,
        style=figure_style,
    script:
        "../scripts/draw_sweep.py"
