"""The jobs of the ``photothermal`` target."""

from proxfold.paper.config import Config
from proxfold.paper.jobs.plan import Plan


def plan_photothermal(config: Config) -> Plan:
    """Return the products of the target."""
    return Plan()
