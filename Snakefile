"""Every figure and table of the LBISTA paper and the LEFISTA poster."""

from snakemake.utils import min_version

min_version("9.10")


configfile: "config.yaml"


report: "workflow/report/front_page.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/job.smk"
include: "workflow/rules/gaussian.smk"
include: "workflow/rules/photothermal.smk"
include: "workflow/rules/covnet.smk"
include: "workflow/rules/images.smk"
include: "workflow/rules/recordings.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        publisher.files(*plans),


for experiment in plans:

    rule:
        name:
            experiment
        input:
            publisher.files(experiment),
