# Validates the configuration, plans all jobs, and gives the rules their inputs.

import os
import sys
from pathlib import Path

from proxfold.base.errors import InputError
from proxfold.paper.config import load_config
from proxfold.paper.experiments import plan_experiments
from proxfold.paper.jobs.publishing import Publisher
from proxfold.paper.jobs.store import Store

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

WORKFLOW = Path(workflow.basedir) / "workflow"

try:
    settings = load_config(config, WORKFLOW / "presets")
    plans = plan_experiments(settings)
    store = Store(Path("results/store"), WORKFLOW / "scripts")
    PUBLISHED = Path("results") / settings.preset
    publisher = Publisher(store, PUBLISHED, plans, lambda: workflow.dag_settings.targets)
except InputError as error:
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
