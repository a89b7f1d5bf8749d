# The LEFISTA poster, and what improves on it.

from proxfold.compressive.methods import MODEL_KINDS, SHIPPED
from proxfold.paper.images import recipes as images
from proxfold.paper.images.downloads import HOME, MANIFEST, REAL_HOME, REAL_MANIFEST
from proxfold.paper.images.photographs import TEST, TRAINING, VALIDATION

SHIPPED_MODELS.update(SHIPPED)

rates = lambda w: sorted(set(config_of(w).images.rates))
image_sets = lambda w: images.image_sets(config_of(w))
image_tuning = lambda w: images.tuning(config_of(w), float(w.rate))
image_scoring = lambda w: images.scoring(config_of(w), w.image_set, float(w.rate))
training_photographs = lambda w: (
    images.files(TRAINING) if w.use == "models" else images.training_photographs(config_of(w).images)
)
# The models that a job's trials need, each shipped or trained.
image_models = lambda trials: lambda w: {
    kind: SHIPPED[kind]
    if getattr(config_of(w).images, kind) == "shipped"
    else f"results/{w.run}/images/{kind}/model.npz"
    for kind in sorted({MODEL_KINDS.get(trial.method) for trial in trials(w).trials} - {None})
}


wildcard_constraints:
    use="images|models",
    image_set="open|classic|set11|set11_small",
    rate=r"[\d.]+",


rule images:
    """The LEFISTA poster, and what improves on it."""
    input:
        figures("lefista_images", "lefista_curves"),
        tables("images", "image_depth", "image_tuning", "times_images"),
        tables("claims_images", "comparisons_images"),
        tables("poster", "set11", "image_masks") if CONFIG.images.classic else [],
        [] if CONFIG.images.lefista == CONFIG.images.ampnet == "shipped" else figures("training_images"),
        tables("real_cameras") if CONFIG.images.real_cameras else [],
        figures("real_camera") if CONFIG.images.real_cameras else [],


rule fetch_images:
    """Get the classic test images, and keep verified copies."""
    input:
        manifest=MANIFEST,
    output:
        files=directory("results/{run}/images/fetched"),
    log:
        "results/{run}/logs/fetch_images.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=10,
    params:
        home=HOME,
        folder=lambda w: config_of(w).images.classic_folder,
    script:
        "../scripts/fetch_images.py"


rule fetch_scans:
    """Get the measurements of two real cameras, and keep verified copies."""
    input:
        manifest=REAL_MANIFEST,
    output:
        files=directory("results/{run}/images/scans"),
    log:
        "results/{run}/logs/fetch_scans.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=10,
    params:
        home=REAL_HOME,
        folder=lambda w: config_of(w).images.real_folder,
    script:
        "../scripts/fetch_images.py"


rule train_lefista:
    """Train LEFISTA for each rate and depth, for this run or to be shipped."""
    input:
        photographs=training_photographs,
    output:
        model="results/{run}/{use}/lefista/model.npz",
        history="results/{run}/{use}/lefista/history.csv",
    log:
        "results/{run}/logs/train_lefista/{use}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=7200 if PRESET == "paper" else 30,
    params:
        schedule=lambda w: (config_of(w).images.models if w.use == "models" else config_of(w).images).lefista,
        seed=lambda w: config_of(w).seed,
    script:
        "../scripts/train_lefista.py"


rule train_denoiser:
    """Train the denoiser of ampnet, for this run or to be shipped."""
    input:
        photographs=training_photographs,
    output:
        model="results/{run}/{use}/ampnet/model.npz",
        history="results/{run}/{use}/ampnet/history.csv",
    log:
        "results/{run}/logs/train_denoiser/{use}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2500,
        runtime=120,
    params:
        schedule=lambda w: (config_of(w).images.models if w.use == "models" else config_of(w).images).ampnet,
        seed=lambda w: config_of(w).seed,
    script:
        "../scripts/train_denoiser.py"


rule tune_baselines:
    """Try the baselines' candidate settings at one rate on the validation photographs."""
    input:
        unpack(image_models(image_tuning)),
        images=images.files(VALIDATION),
    output:
        scores="results/{run}/images/validation/rate{rate}/scores.csv",
    log:
        "results/{run}/logs/tune_baselines/{rate}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=3000,
        runtime=720 if PRESET == "paper" else 30,
    params:
        scoring=image_tuning,
    script:
        "../scripts/score_images.py"


rule score_images:
    """Measure and recover a set of images at one rate by every method."""
    input:
        unpack(image_models(image_scoring)),
        images=lambda w: images.files(TEST) if w.image_set == "open" else f"results/{w.run}/images/fetched",
        tuning=lambda w: [] if w.image_set == "set11_small" else f"results/{w.run}/images/validation/rate{w.rate}/scores.csv",
    output:
        scores="results/{run}/images/{image_set}/rate{rate}/scores.csv",
        recovered="results/{run}/images/{image_set}/rate{rate}/recovered.npz",
    log:
        "results/{run}/logs/score_images/{image_set}-{rate}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=3000,
        runtime=720 if PRESET == "paper" else 30,
    params:
        scoring=image_scoring,
    script:
        "../scripts/score_images.py"


rule tabulate_images:
    """Turn the scores of all sets of images into tables, and check the poster's claims."""
    input:
        unpack(lambda w: {name: each(f"results/{{run}}/images/{name}/rate{{rate}}/scores.csv", rate=rates)(w) for name in image_sets(w)}),
        tuning=each("results/{run}/images/validation/rate{rate}/scores.csv", rate=rates),
    output:
        images=table("images"),
        depth=table("image_depth"),
        tuning=table("image_tuning"),
        poster=table("poster"),
        comparisons=table("comparisons_images"),
        findings="results/{run}/images/findings.csv",
        times=table("times_images"),
        curves="results/{run}/images/curves.csv",
    log:
        "results/{run}/logs/tabulate_images.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        rate=lambda w: config_of(w).images.figure_rate,
        footing=lambda w: images.footing(config_of(w)),
    script:
        "../scripts/tabulate_images.py"


rule tabulate_set11:
    """Set our results on Set11 beside published ones."""
    input:
        scores=each("results/{run}/images/set11_small/rate{rate}/scores.csv", rate=rates),
    output:
        table=table("set11"),
    log:
        "results/{run}/logs/tabulate_set11.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    script:
        "../scripts/tabulate_set11.py"


rule score_masks:
    """Score the default and its rivals on ordered masks, sparse scenes and photon noise."""
    input:
        images="results/{run}/images/fetched",
        model=SHIPPED["ampnet"],
    output:
        table=table("image_masks"),
    log:
        "results/{run}/logs/score_masks.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1500,
        runtime=20,
    params:
        seed=lambda w: config_of(w).seed,
    script:
        "../scripts/score_masks.py"


rule score_real_cameras:
    """Recover the scans of two real cameras by every method."""
    input:
        scans="results/{run}/images/scans",
        images="results/{run}/images/fetched",
        models=list(SHIPPED.values()),
    output:
        table=table("real_cameras"),
        recovered="results/{run}/images/real_camera.npz",
    log:
        "results/{run}/logs/score_real_cameras.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=3000,
        runtime=20,
    params:
        seed=lambda w: config_of(w).seed,
    script:
        "../scripts/score_real_cameras.py"


rule draw_real_camera:
    """Draw a real single-pixel scan, whole and recovered from a part of it."""
    input:
        scores="results/{run}/tables/real_cameras.csv",
        recovered="results/{run}/images/real_camera.npz",
    output:
        figure=figure("real_camera"),
    log:
        "results/{run}/logs/draw_real_camera.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_real_camera.py"


# The rights to the classic images are unclear, so no figure shows them.
rule draw_images:
    """Draw the poster's figure on the openly licensed photographs."""
    input:
        scores=lambda w: f"results/{w.run}/images/open/rate{config_of(w).images.figure_rate}/scores.csv",
        recovered=lambda w: f"results/{w.run}/images/open/rate{config_of(w).images.figure_rate}/recovered.npz",
    output:
        figure=figure("lefista_images"),
    log:
        "results/{run}/logs/draw_images.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_images.py"


rule draw_image_curves:
    """Draw quality against LEFISTA's depth, and against each method's time."""
    input:
        depth="results/{run}/tables/image_depth.csv",
        curves="results/{run}/images/curves.csv",
    output:
        figure=figure("lefista_curves"),
    log:
        "results/{run}/logs/draw_image_curves.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        style=figure_style,
    script:
        "../scripts/draw_image_curves.py"
