# How often `proxfold reconstruct` gives a wrong verdict, on random simulated plates.

from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL


rule verdicts:
    """The verdicts on ordinary plates, and on plates that break one assumption each."""
    input:
        tables("verdicts"),


rule score_verdicts:
    """Inspect random plates, and hold each verdict against the truth."""
    input:
        model=SHIPPED_MODEL,
    output:
        plates="results/{run}/verdicts/plates.csv",
        table=table("verdicts"),
    log:
        "results/{run}/logs/score_verdicts.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        counts=lambda w: config_of(w).verdicts,
        seed=lambda w: config_of(w).seed,
    script:
        "../scripts/score_verdicts.py"
