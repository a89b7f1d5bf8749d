"""The table of what made a preset's figures and tables, which can travel without the store."""

from collections.abc import Iterable, Sequence

from proxfold.paper.jobs.plan import Job, Plan


def plan_record(plans: Iterable[Plan]) -> Plan:
    """Return the plan of that table. The shipped models and users' reports are not part of it."""
    last = [job for plan in plans for job in Plan(plan.figures, plan.tables).jobs()]
    return Plan(tables={"record": [Job("record_jobs", "record", inputs={"jobs": _needed(last)})]})


def _needed(jobs: Iterable[Job]) -> list[Job]:
    """Return the jobs and all that they need, each after its inputs."""
    found: list[Job] = []
    for job in jobs:
        sources = (each if isinstance(each, Sequence) else [each] for each in job.inputs.values())
        found += [*_needed(s for group in sources for s in group if isinstance(s, Job)), job]
    return list(dict.fromkeys(found))
