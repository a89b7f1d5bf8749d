"""The jobs of the ``images`` target."""

from proxfold.paper.config import Config
from proxfold.paper.jobs.plan import Plan


def plan_images(config: Config) -> Plan:
    """Return the products of the target."""
    return Plan()
