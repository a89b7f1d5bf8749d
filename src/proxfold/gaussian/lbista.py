"""LBISTA and block ALISTA for case 1."""

from functools import partial

import numpy as np

from proxfold.base.streams import Stream, stream
from proxfold.core.operators import Dense
from proxfold.gaussian.matrices import FreeDescent, ResidualDescent, analytic_weights
from proxfold.gaussian.recipe import MODEL_KIND, Recipe
from proxfold.learning.trainee import Trainee
from proxfold.learning.training import Batch
from proxfold.learning.unfolded import Unfolded


class Lbista(Trainee):
    """A network for one Gaussian matrix."""

    kind, recipe_type = MODEL_KIND, Recipe
    recipe: Recipe

    def __init__(self, recipe: Recipe) -> None:
        self.matrix = recipe.problem.matrix()
        super().__init__(recipe)

    def layers(self, data: np.ndarray) -> list[np.ndarray]:
        """Return the signals after each layer, for data of shape (sets, measurements)."""
        return self._estimates(data, every_layer=True)

    def batch(self, name: Stream, step: int) -> Batch:
        """Return Y and X."""
        problem = self.recipe.problem
        draws = problem.draw(
            self.matrix, stream(problem.seed, name, step), self.recipe.schedule.batch
        )
        return draws.data, draws.signals

    def _build(self) -> Unfolded:
        recipe, operator = self.recipe, Dense(self.matrix)
        if recipe.matrices == "paper":
            descent = partial(FreeDescent, self.matrix, 1 / operator.norm**2)
            return Unfolded(recipe.architecture, descent, recipe.threshold)
        problem, free = recipe.problem, recipe.matrices == "conditioned"
        # WᵀA has unit blocks on its diagonal. The threshold starts near what the others leak in.
        active = problem.pnz * problem.blocks * problem.block_size
        step = min(2 * problem.measurements / (problem.blocks * problem.block_size), 1)
        threshold = 0.7 * step * np.sqrt(problem.block_size * active / problem.measurements)
        residual = partial(ResidualDescent, operator, analytic_weights(self.matrix), step, free)
        return Unfolded(recipe.architecture, residual, threshold, threshold)
