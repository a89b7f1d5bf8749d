# The absorption with the light roughly known, on simulated plates.

from proxfold.paper.light import recipes as light

light_study = lambda w: light.study(config_of(w))


rule light:
    """What knowing the light buys: gaps, true absorptions and maps."""
    input:
        figures("light_map"),
        tables("light_gaps", "light_absorption", "light_squares", "light_sound"),


rule score_light_gaps:
    """Score the fit with known light on pairs of stripes."""
    output:
        scores="results/{run}/light/{frames}/gaps.csv",
        resolution="results/{run}/light/{frames}/resolution.csv",
    log:
        "results/{run}/logs/score_light_gaps/{frames}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=20,
    params:
        study=light_study,
        frames="{frames}",
    script:
        "../scripts/score_light_gaps.py"


rule tabulate_light_gaps:
    """List the gaps that known light resolves, with its calls and intervals."""
    input:
        parts=each("results/{run}/light/{frames}/gaps.csv", frames=lambda w: config_of(w).covnet.frames),
    output:
        table=table("light_gaps"),
    log:
        "results/{run}/logs/tabulate_light_gaps.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/join_tables.py"


rule score_light:
    """Score the fit with known light on wide stripes, on squares or on sound plates."""
    output:
        table=table("light_{kind}"),
    log:
        "results/{run}/logs/score_light/{kind}.log",
    wildcard_constraints:
        kind="absorption|squares|sound",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1500,
        runtime=30,
    params:
        study=light_study,
        kind="{kind}",
    script:
        "../scripts/score_light.py"


rule draw_light_map:
    """Draw a square plate, a thermogram, and the maps without and with the light."""
    output:
        figure=figure("light_map"),
    log:
        "results/{run}/logs/draw_light_map.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1500,
        runtime=5,
    params:
        study=light_study,
        style=figure_style,
    script:
        "../scripts/draw_light_map.py"
