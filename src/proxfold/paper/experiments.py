"""All experiments, by the name of their target."""

from proxfold.paper.config import Config
from proxfold.paper.covnet.plan import plan_covnet
from proxfold.paper.gaussian.plan import plan_gaussian
from proxfold.paper.images.plan import plan_images
from proxfold.paper.jobs.plan import Plan
from proxfold.paper.jobs.record import plan_record
from proxfold.paper.photothermal.plan import plan_photothermal
from proxfold.paper.recordings.plan import plan_recordings


def plan_experiments(config: Config) -> dict[str, Plan]:
    """Return each experiment's plan."""
    plans = {
        "gaussian": plan_gaussian(config),
        "photothermal": plan_photothermal(config),
        "covnet": plan_covnet(config),
        "images": plan_images(config),
        "recordings": plan_recordings(config),
    }
    return plans | {"record": plan_record(plans.values())}
