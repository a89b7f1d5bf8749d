# Joins tables, and copies finished results from the store to their stable names.


use rule job as assemble_table with:
    wildcard_constraints:
        script="assemble_table",
    resources:
        mem_mb=500,
        runtime=5,


localrules:
    assemble_table,
    publish_figure,
    publish_table,
    publish_report,
    models,


rule publish_figure:
    input:
        source=source_of("figures"),
        stamp=stamp_of("figures"),
    output:
        multiext(f"{PUBLISHED}/figures/{{name}}", ".pdf", ".png"),
    log:
        f"results/logs/publish_{settings.preset}/{{name}}.log",
    conda:
        "../../envs/proxfold.yaml"
    message:
        "publish: {output[0]}"
    shell:
        """
        echo {input.source:q} > {input.stamp:q}
        for file in {output:q}; do cp -v {input.source:q}/*."${{file##*.}}" "$file"; done &> {log:q}
        """


use rule publish_figure as publish_table with:
    input:
        source=source_of("tables"),
        stamp=stamp_of("tables"),
    output:
        multiext(f"{PUBLISHED}/tables/{{name}}", ".csv", ".md", ".tex"),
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
        cp -Rv {input.source:q} {output:q} &> {log:q}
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
            cp -v "$2/model.npz" "$1.partial" && mv "$1.partial" "$1"
            shift 2
        done &> {log:q}
        """
