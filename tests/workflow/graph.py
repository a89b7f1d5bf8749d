"""Reads a workflow's jobs in this process, which takes a tenth of the time of a dry run."""

from contextlib import chdir, contextmanager
from pathlib import Path

from snakemake.api import SnakemakeApi
from snakemake.settings.types import ConfigSettings, OutputSettings, Quietness, ResourceSettings


@contextmanager
def parsed(folder, changes=None):
    """Yield the names that the Snakefile in a folder defines, under `--config` changes."""
    with chdir(folder), SnakemakeApi(OutputSettings(quiet={Quietness.ALL})) as api:
        workflow = api.workflow(
            ResourceSettings(cores=1),
            ConfigSettings(config=changes or {}),
            snakefile=Path("Snakefile").absolute(),
        )
        yield workflow._workflow.globals


def fingerprints(folder, changes=None, targets=None):
    """Return each job's fingerprint by RULE/JOB, which a sweep's point prefixes with its name."""
    with parsed(folder, changes) as names:
        wanted = names["products_of"](*targets) if targets else names["PRODUCTS"]
        return {
            "/".join([*job.record.parts[3:-3], job.rule.name, job.record.stem]): job.fingerprint
            for job in names["jobs_behind"](wanted)
        }


def differing(new, old):
    """Return the jobs that would run after a change, as RULE/JOB."""
    return sorted(job for job in new if job not in old or new[job].digest != old[job].digest)


def rules(jobs):
    return {job.split("/")[-2] for job in jobs}
