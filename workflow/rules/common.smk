# Validates the configuration, plans all jobs, and gives the rules their inputs.

import os
import sys
from pathlib import Path

import proxfold
from proxfold.base.errors import ProxfoldError
from proxfold.base.settings import read_yaml
from proxfold.paper.config import load_config
from proxfold.paper.experiments import plan_experiments
from proxfold.paper.jobs.devices import visible_gpus
from proxfold.paper.jobs.publishing import Publisher
from proxfold.paper.jobs.store import Store

# envs/proxfold.post-deploy.sh links this very package into the conda environment.
os.environ.update(PROXFOLD_PACKAGE=str(Path(proxfold.__file__).parent))

WORKFLOW = Path(workflow.basedir) / "workflow"

CAPTIONS = read_yaml(WORKFLOW / "report" / "captions.yaml")

try:
    if "gpu" in workflow.resource_settings.resources:
        visible_gpus()
    settings = load_config(config, WORKFLOW / "presets")
    plans = plan_experiments(settings)
    store = Store(Path("results/store"), WORKFLOW / "scripts")
    PUBLISHED = Path("results") / settings.preset
    publisher = Publisher(store, PUBLISHED, plans, lambda: workflow.dag_settings.targets)
except ProxfoldError as error:
    sys.exit(f"error: {error}")


def job_inputs(wildcards):
    # A folder's name already says whether it is current, so file times must not count.
    return ancient(store.inputs(wildcards.script, wildcards.job))


def job_order(wildcards):
    return store.order(wildcards.script, wildcards.job)


def source_of(kind):
    return lambda wildcards: ancient(publisher.source(kind, wildcards.name))


def stamp_of(kind):
    return lambda wildcards: publisher.stamp(kind, wildcards.name)


def caption_of(wildcards):
    return CAPTIONS.get(wildcards.name, "")


def in_report(suffix, kind):
    """Mark one file of a product for `snakemake --report`, whose sections go by the alphabet."""
    return report(
        f"{PUBLISHED}/{kind}/{{name}}{suffix}",
        caption=str(WORKFLOW / "report" / "caption.rst"),
        category=lambda wildcards: "Claims" if wildcards.name == "claims" else kind.capitalize(),
        labels={"name": "{name}"},
    )
