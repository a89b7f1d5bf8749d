"""The network for one of the paper's problems, whose amplitude and noise are known."""

import functools
from pathlib import Path

import numpy as np
from scipy import special

from proxfold.base.streams import stream
from proxfold.learning.covnet.layers import initial_weights
from proxfold.learning.covnet.numpy_ops import NUMPY
from proxfold.learning.model import Model
from proxfold.learning.schedule import Batch, History
from proxfold.photothermal.covnet.moments import (
    CELLS_PER_THICKNESS,
    COARSE,
    POINTS_PER_CELL,
    Moments,
    ShotModes,
    moments_of,
    resampled,
    stacked,
)
from proxfold.photothermal.covnet.network import Network
from proxfold.photothermal.covnet.recipe import CASE_KIND, CaseRecipe, Phase
from proxfold.photothermal.problem import Problem, Sampler

# One frame passes fewer modes than the general model keeps.
_CELLS_PER_MODE = 5
_UNIT = COARSE * _CELLS_PER_MODE


class CaseCovnet(Model):
    """A recipe's network, at its initial values until it is trained."""

    kind, recipe_type = CASE_KIND, CaseRecipe
    recipe: CaseRecipe

    def __init__(self, recipe: CaseRecipe) -> None:
        super().__init__(recipe)
        plate = recipe.problem.plate
        self.network = Network(recipe.shape, _CELLS_PER_MODE)
        self.weights = initial_weights(self.network.kernels, stream(recipe.seed, "weights"))
        # A whole number of points in a pixel lets an edge be exact.
        points = POINTS_PER_CELL * CELLS_PER_THICKNESS * plate.pixel_mm / plate.thickness_mm
        self._cells_per_pixel = max(round(points), 1) / POINTS_PER_CELL

    @classmethod
    def least_weights(cls, recipe: CaseRecipe) -> int:
        """Return the size of the network."""
        return Network(recipe.shape).size

    def probabilities(self, modes: np.ndarray) -> np.ndarray:
        """Map modes, (sets, shots, Q), to each layer's stripes, (layers, sets, columns)."""
        sampler = Sampler(self.recipe.problem)
        inputs = stacked([self._moments(sampler, each) for each in modes])
        logits = self.network(NUMPY, self.weights, inputs)[..., 0].swapaxes(0, 1)
        return np.apply_along_axis(resampled, -1, special.expit(logits), sampler.problem.columns)

    def train(self, checkpoint: Path | None = None) -> History:
        """Train on fresh draws of the problem, cut to each phase's width."""
        from proxfold.learning.covnet.training import train_network
        from proxfold.photothermal.covnet.loss import cross_entropy

        phases = [
            (phase, functools.partial(self._batch, Sampler(self._window(phase)), phase.batch))
            for phase in self.recipe.phases
        ]
        self.weights, history = train_network(
            self.network, self.weights, cross_entropy, phases, self.recipe.seed, checkpoint
        )
        return history

    def _cells(self, columns: float) -> int:
        return _UNIT * max(round(columns * self._cells_per_pixel / _UNIT), 1)

    def _window(self, phase: Phase) -> Problem:
        problem = self.recipe.problem
        cells = self._cells(phase.width * problem.plate.thickness_mm / problem.plate.pixel_mm)
        return problem.changed({"columns": round(cells / self._cells_per_pixel)})

    def _batch(self, sampler: Sampler, size: int, rng: np.random.Generator) -> Batch:
        draws = [sampler.draw(rng) for _ in range(size)]
        points = self._cells(sampler.problem.columns) * POINTS_PER_CELL
        stripes = np.stack([resampled(draw.pattern, points) for draw in draws])
        targets = np.stack([stripes, np.ones_like(stripes)], axis=-1).astype(np.float32)
        return stacked([self._moments(sampler, draw.modes) for draw in draws]), targets

    def _moments(self, sampler: Sampler, modes: np.ndarray) -> Moments:
        problem = sampler.problem
        cells = self._cells(problem.columns)
        shots = ShotModes(modes, sampler.gains, problem.noise, problem.noise / np.sqrt(len(modes)))
        level = problem.scene.absorption[1] * np.sqrt(problem.columns / cells)
        return moments_of(
            shots.lowest(cells // _CELLS_PER_MODE),
            level * problem.lit_share,
            1.5 * level * np.sqrt(problem.lit_share),
        )
