"""The problems that are timed, as the workflow's preset ``full`` has them."""

from pathlib import Path

import numpy as np

from proxfold.base.settings import read_yaml
from proxfold.base.streams import stream
from proxfold.paper.config import load_config
from proxfold.paper.gaussian.recipes import problem_of
from proxfold.paper.photothermal.config import Network
from proxfold.paper.photothermal.recipes import paper_bista, recipe_of
from proxfold.photothermal.physics.heat import blur_gains
from proxfold.photothermal.simulation.experiment import film_specimen
from proxfold.photothermal.simulation.specimen import Specimen

_ROOT = Path(__file__).parent.parent
CONFIG = load_config(
    read_yaml(_ROOT / "config.yaml") | {"preset": "full"}, _ROOT / "workflow" / "presets"
)

GAUSSIAN = problem_of(CONFIG)
RECIPE = recipe_of(CONFIG, "structured", Network(tied=False))
STRUCTURED = RECIPE.problem
PLATE, (TIME_S,) = STRUCTURED.plate, STRUCTURED.times_s
BISTA = paper_bista(CONFIG, 500)


def thermograms_of(specimen: Specimen) -> np.ndarray:
    """Return a specimen's maximum thermograms on that plate, (shots, columns)."""
    return film_specimen(specimen, PLATE, stream(0, "specimen"), [TIME_S])[:, 0]


def all_gains() -> np.ndarray:
    """Return the gain of every mode, without the subnormal numbers that would slow a rival down."""
    gains = blur_gains(PLATE, STRUCTURED.columns, [TIME_S])
    return np.where(gains > 1e-15, gains, 0).astype(np.float32)
