"""Every figure and table of the LBISTA paper and the LEFISTA poster, and of your own problems."""

from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/front_page.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/tracking.smk"


# Each experiment is a file of rules, one of which is a target with the experiment's name.
EXPERIMENTS = [
    "gaussian",
    "photothermal",
    "covnet",
    "verdicts",
    "light",
    "images",
    "recordings",
    "problems",
]

for experiment in EXPERIMENTS:

    include: f"workflow/rules/{experiment}.smk"


include: "workflow/rules/networks.smk"
include: "workflow/rules/sweeps.smk"
include: "workflow/rules/overall.smk"


rule all:
    """Every figure, table and report of the configured experiments."""
    default_target: True
    input:
        PRODUCTS,
        tables("record"),


# This stays last: it gives every rule above its fingerprint.
track_rules()
