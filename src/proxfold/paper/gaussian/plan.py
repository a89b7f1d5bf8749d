"""The jobs of the ``gaussian`` target."""

from proxfold.paper.config import Config
from proxfold.paper.jobs.plan import Plan


def plan_gaussian(config: Config) -> Plan:
    """Return the products of the target."""
    return Plan()
