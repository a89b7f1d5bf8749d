"""LBISTA and block ALISTA for case 1."""

from functools import partial

import numpy as np

from proxfold.base.streams import Stream, stream
from proxfold.core.operators import Dense
from proxfold.gaussian.recipe import MODEL_KIND, Recipe
from proxfold.learning.matrices import FreeDescent, ResidualDescent, analytic_weights
from proxfold.learning.model import UnfoldedModel
from proxfold.learning.schedule import Batch
from proxfold.learning.unfolded import Unfolded, block_network


class Lbista(UnfoldedModel):
    """A network for one Gaussian matrix."""

    kind, recipe_type = MODEL_KIND, Recipe
    recipe: Recipe

    def __init__(self, recipe: Recipe) -> None:
        self.matrix = recipe.problem.matrix()
        super().__init__(recipe, _network(recipe, self.matrix))

    @classmethod
    def least_weights(cls, recipe: Recipe) -> int:
        """Return a count of the thresholds and of S."""
        architecture, size = recipe.architecture, recipe.problem.blocks * recipe.problem.block_size
        s = 0 if recipe.matrices == "alista" else size**2
        return architecture.layers + s * (1 if architecture.tied else architecture.layers)

    def layers(self, data: np.ndarray) -> list[np.ndarray]:
        """Return the signals after each layer, for data of shape (sets, measurements)."""
        return list(self.network.estimates(np.asarray(data, np.float32)))

    def batch(self, name: Stream, step: int) -> Batch:
        """Return Y and X."""
        problem = self.recipe.problem
        draws = problem.draw(
            self.matrix, stream(problem.seed, name, step), self.recipe.schedule.batch
        )
        return draws.data, draws.signals


def _network(recipe: Recipe, matrix: np.ndarray) -> Unfolded:
    operator = Dense(matrix)
    if recipe.matrices == "paper":
        descent = partial(FreeDescent, matrix, 1 / operator.norm**2)
        return block_network(recipe.architecture, descent, recipe.threshold)
    problem, free = recipe.problem, recipe.matrices == "conditioned"
    # WᵀA has unit blocks on its diagonal. The threshold starts near what the others leak in.
    active = problem.pnz * problem.blocks * problem.block_size
    step = min(2 * problem.measurements / (problem.blocks * problem.block_size), 1)
    threshold = 0.7 * step * np.sqrt(problem.block_size * active / problem.measurements)
    residual = partial(ResidualDescent, operator, analytic_weights(matrix), step, free)
    return block_network(recipe.architecture, residual, threshold, threshold)
