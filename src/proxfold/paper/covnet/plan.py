"""The jobs of the ``covnet`` target."""

from proxfold.paper.config import Config
from proxfold.paper.jobs.plan import Plan


def plan_covnet(config: Config) -> Plan:
    """Return the products of the target."""
    return Plan()
