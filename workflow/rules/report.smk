# Joins tables, and copies finished results from the store to their stable names. Each
# copy gets its name only when it is whole.


use rule job as assemble_table with:
    wildcard_constraints:
        script="assemble_table",
    resources:
        mem_mb=500,
        runtime=5,


use rule assemble_table as record_jobs with:
    wildcard_constraints:
        script="record_jobs",


localrules:
    assemble_table,
    record_jobs,
    publish_figure,
    publish_table,
    publish_report,
    models,
    prune,


rule publish_figure:
    input:
        source=source_of("figures"),
        stamp=stamp_of("figures"),
    output:
        f"{PUBLISHED}/figures/{{name}}.pdf",
        in_report(".png", "figures"),
    log:
        f"results/logs/publish_{settings.preset}/{{name}}.log",
    conda:
        "../../envs/proxfold.yaml"
    params:
        caption=caption_of,
    message:
        "publish: {output[0]}"
    shell:
        """
        echo {input.source:q} > {input.stamp:q}
        for file in {output:q}; do
            cp -v {input.source:q}/*."${{file##*.}}" {input.stamp:q}.partial
            mv {input.stamp:q}.partial "$file"
        done &> {log:q}
        """


use rule publish_figure as publish_table with:
    input:
        source=source_of("tables"),
        stamp=stamp_of("tables"),
    output:
        multiext(f"{PUBLISHED}/tables/{{name}}", ".csv", ".md", ".tex"),
        in_report(".html", "tables"),
    log:
        f"results/logs/publish_{settings.preset}/{{name}}_table.log",


rule publish_report:
    input:
        source=source_of("reports"),
        stamp=stamp_of("reports"),
    output:
        directory(f"{PUBLISHED}/reports/{{name}}"),
    log:
        f"results/logs/publish_{settings.preset}/{{name}}_report.log",
    conda:
        "../../envs/proxfold.yaml"
    message:
        "publish: {output}"
    shell:
        """
        echo {input.source:q} > {input.stamp:q}
        rm -rf {input.stamp:q}.partial
        cp -Rv {input.source:q} {input.stamp:q}.partial &> {log:q}
        mv {input.stamp:q}.partial {output:q}
        """


# Replaces the models that ship in the package. They are not declared as outputs, because other
# jobs read them and must not cause them to be trained.
rule models:
    input:
        ancient(list(publisher.models().values())),
    log:
        "results/logs/models.log",
    conda:
        "../../envs/proxfold.yaml"
    params:
        pairs=[path for pair in publisher.models().items() for path in pair],
    shell:
        """
        set -- {params.pairs:q}
        while [ $# -gt 0 ]; do
            cp -v "$2/model.npz" "$1.partial"
            mv "$1.partial" "$1"
            shift 2
        done &> {log:q}
        """


rule prune:
    log:
        "results/logs/prune.log",
    conda:
        "../../envs/proxfold.yaml"
    script:
        "../scripts/prune_results.py"
