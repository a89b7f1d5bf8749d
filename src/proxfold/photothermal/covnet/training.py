"""Makes a model for a range of plates, from nothing or from another model."""

import functools
from pathlib import Path

from proxfold.base.streams import stream
from proxfold.learning.covnet.layers import initial_weights
from proxfold.learning.covnet.training import train_network
from proxfold.learning.model_file import ModelFile
from proxfold.photothermal.covnet.examples import Examples
from proxfold.photothermal.covnet.growing import grown
from proxfold.photothermal.covnet.loss import cross_entropy, plate_loss
from proxfold.photothermal.covnet.network import Network
from proxfold.photothermal.covnet.recipe import MODEL_KIND, PlateRecipe


def train_for_plates(
    recipe: PlateRecipe, start: ModelFile | None = None, checkpoint: Path | None = None
) -> ModelFile:
    """Train on fresh random plates. A model to start from may have fewer channels and outputs."""
    network, rng = Network(recipe.shape), stream(recipe.seed, "weights")
    if start:
        small = Network(PlateRecipe.parse(start.settings, start.source).shape)
        weights = grown(start.weights, small, network, rng)
    else:
        weights = initial_weights(network.kernels, rng)
    phases = [
        (phase, functools.partial(Examples(recipe, phase).batch, size=phase.batch))
        for phase in recipe.phases
    ]
    loss = plate_loss if recipe.shape.contrasts else cross_entropy
    weights, _ = train_network(network, weights, loss, phases, recipe.seed, checkpoint)
    return ModelFile(MODEL_KIND, recipe.model_dump(mode="json"), weights)
