# The rule that every experiment's rules derive from.


wildcard_constraints:
    job=r"[\w.]+-[0-9a-f]+",
    name=r"[^/]+",


# Runs workflow/scripts/SCRIPT.py for one planned job. It matches nothing by itself: each derived
# rule names its script, and states the memory and minutes that it needs.
rule job:
    input:
        job_inputs,
    output:
        directory("results/store/{script}/{job}"),
    log:
        "results/logs/{script}/{job}.log",
    wildcard_constraints:
        script="none",
    conda:
        "../../envs/proxfold.yaml"
    threads: 1
    params:
        order=job_order,
    message:
        "{wildcards.script}: {wildcards.job}"
    script:
        "../scripts/{wildcards.script}.py"
