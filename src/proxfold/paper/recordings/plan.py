"""The jobs of the ``recordings`` target."""

from proxfold.paper.config import Config
from proxfold.paper.jobs.plan import Plan


def plan_recordings(config: Config) -> Plan:
    """Return the products of the target."""
    return Plan()
