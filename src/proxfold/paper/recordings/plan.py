"""The jobs of the ``recordings`` target."""

from proxfold.inspection.report import TEMPLATE
from proxfold.paper.config import Config
from proxfold.paper.jobs.plan import Job, Plan
from proxfold.paper.recordings.config import Choice, Entry
from proxfold.photothermal.covnet.shipped import SHIPPED_MODEL


def plan_recordings(config: Config) -> Plan:
    """Return a report for each plate that the configuration lists."""
    plates = config.recordings.plates
    return Plan(reports={name: _report(name, entry) for name, entry in plates.items()})


def _report(name: str, entry: Entry) -> Job:
    # The last two are not code, but they shape the result.
    inputs = {
        "input": entry.input,
        "setup": entry.setup,
        "shipped": SHIPPED_MODEL,
        "page": TEMPLATE,
    }
    given = {"model": entry.model} if entry.model else {}
    return Job("report_recording", name, Choice(method=entry.method), inputs | given)
