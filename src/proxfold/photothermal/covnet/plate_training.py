"""Makes a model for a range of plates, from nothing or from another model."""

import functools
from pathlib import Path

from proxfold.base.streams import stream
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal.covnet.examples import Examples
from proxfold.photothermal.covnet.network import Network
from proxfold.photothermal.covnet.recipe import MODEL_KIND, PlateRecipe
from proxfold.photothermal.covnet.training import train_phases


def train_for_plates(
    recipe: PlateRecipe, start: ModelFile | None = None, checkpoint: Path | None = None
) -> ModelFile:
    """Train on fresh random plates. A model to start from must have the recipe's shape."""
    network = Network(recipe.shape, stream(recipe.seed, "weights"))
    if start:
        start.restore(network)
    train_phases(
        network,
        recipe.phases,
        lambda phase: functools.partial(Examples(recipe, phase.width).batch, size=phase.batch),
        recipe.seed,
        checkpoint,
    )
    return ModelFile(MODEL_KIND, recipe.model_dump(mode="json"), network.get_weights())
