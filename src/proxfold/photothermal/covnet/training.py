"""Makes a model for a range of plates, from nothing or from another model."""

import functools
from pathlib import Path

from proxfold.base.streams import stream
from proxfold.learning.covnet.layers import initial_weights, weight_shapes
from proxfold.learning.model import Model
from proxfold.learning.model_file import ModelFile
from proxfold.learning.schedule import History
from proxfold.photothermal.covnet.examples import Examples
from proxfold.photothermal.covnet.network import Network
from proxfold.photothermal.covnet.recipe import MODEL_KIND, PlateRecipe


class PlateCovnet(Model):
    """A recipe's network, to train and to store. ``Covnet`` applies its file.

    Args:
        start: A model of the recipe's shape to go on from.
    """

    kind, recipe_type = MODEL_KIND, PlateRecipe
    recipe: PlateRecipe

    def __init__(self, recipe: PlateRecipe, start: ModelFile | None = None) -> None:
        super().__init__(recipe)
        self.network = Network(recipe.shape)
        if start:
            self.weights = start.weights_like(weight_shapes(self.network.kernels))
        else:
            self.weights = initial_weights(self.network.kernels, stream(recipe.seed, "weights"))

    @classmethod
    def least_weights(cls, recipe: PlateRecipe) -> int:
        """Return the size of the network."""
        return Network(recipe.shape).size

    def train(self, checkpoint: Path | None = None) -> History:
        """Train on fresh random plates, and return the history."""
        from proxfold.learning.covnet.training import train_network
        from proxfold.photothermal.covnet.loss import cross_entropy, plate_loss

        recipe = self.recipe
        phases = [
            (phase, functools.partial(Examples(recipe, phase).batch, size=phase.batch))
            for phase in recipe.phases
        ]
        loss = plate_loss if recipe.shape.contrasts else cross_entropy
        self.weights, history = train_network(
            self.network, self.weights, loss, phases, recipe.seed, checkpoint
        )
        return history
