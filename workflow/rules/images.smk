# The LEFISTA poster, and what improves on it. The jobs are declared in proxfold.paper.images.plan.


use rule job as fetch_images with:
    wildcard_constraints:
        script="fetch_images",
    resources:
        mem_mb=500,
        runtime=10,


use rule job as train_lefista with:
    wildcard_constraints:
        script="train_lefista",
    resources:
        mem_mb=4000,
        runtime=7200 if settings.preset == "paper" else 30,


use rule job as train_denoiser with:
    wildcard_constraints:
        script="train_denoiser",
    resources:
        mem_mb=2500,
        runtime=120,


use rule job as score_images with:
    wildcard_constraints:
        script="score_images",
    resources:
        mem_mb=3000,
        runtime=720 if settings.preset == "paper" else 30,


use rule job as tabulate_images with:
    wildcard_constraints:
        script="tabulate_images",
    resources:
        mem_mb=500,
        runtime=5,


use rule job as draw_images with:
    wildcard_constraints:
        script="draw_images",
    resources:
        mem_mb=700,
        runtime=5,


use rule job as draw_image_curves with:
    wildcard_constraints:
        script="draw_image_curves",
    resources:
        mem_mb=700,
        runtime=5,


# These take seconds, and compute nodes often have no network.
localrules:
    fetch_images,
    tabulate_images,
    draw_images,
    draw_image_curves,
