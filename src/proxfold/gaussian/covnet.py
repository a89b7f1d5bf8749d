"""The covariance network for case 1: block sparse Bayesian learning, unfolded.

There is one data vector y, and each block b of columns A_b has one variance γ_b. A layer computes

    P = (Σ γ_b A_b A_bᵀ + σ²I)⁻¹      s_b = tr(A_bᵀ P A_b)      q_b = ‖A_bᵀ P y‖²
    x_b = γ_b A_bᵀ P y                log γ ← log γ + log(q / s) + a network shared by all blocks
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from proxfold.base.streams import stream
from proxfold.core.ops import Ops, ops_for
from proxfold.gaussian.covnet_recipe import MODEL_KIND, CovnetRecipe
from proxfold.learning.covnet.layers import (
    Kernel,
    Values,
    convolutions,
    corrected,
    initial_weights,
    variance,
)
from proxfold.learning.covnet.numpy_ops import NUMPY
from proxfold.learning.model import Model
from proxfold.learning.schedule import Batch, History

_FEATURES = 8


class Covnet(Model):
    """A recipe's network. Until it is trained, it is plain block sparse Bayesian learning."""

    kind, recipe_type = MODEL_KIND, CovnetRecipe
    recipe: CovnetRecipe

    def __init__(self, recipe: CovnetRecipe) -> None:
        super().__init__(recipe)
        self.matrix, width = recipe.problem.matrix(), recipe.channels
        # All layers share the weights: they learn from few examples, and compile quickly.
        sizes = ((_FEATURES, width, 1), (2 * width, width, 1), (width, 1, 0))
        rng = stream(recipe.problem.seed, "weights")
        self.weights = initial_weights((Kernel(1, *size) for size in sizes), rng)

    @classmethod
    def least_weights(cls, recipe: CovnetRecipe) -> int:
        """Return the size of the widest matrix."""
        return 2 * recipe.channels**2

    def estimates(self, data: np.ndarray) -> np.ndarray:
        """Map data, (sets, measurements), to signals, (layers, sets, block size, blocks)."""
        return self._unfold(NUMPY, self.weights, data).swapaxes(0, 1)

    def train(self, checkpoint: Path | None = None) -> History:
        """Train on fresh draws of the problem, and return the history."""
        from proxfold.learning.covnet.training import train_network

        phases, seed = [(self.recipe.schedule, self._batch)], self.recipe.problem.seed
        self.weights, history = train_network(
            self._unfold, self.weights, _squared_errors, phases, seed, checkpoint
        )
        return history

    def _batch(self, rng: np.random.Generator) -> Batch:
        signals, data = self.recipe.problem.draw(self.matrix, rng, self.recipe.schedule.batch)
        return data, signals

    def _unfold(self, ops: Ops, weights: Sequence[Values], data: Values) -> Values:
        problem, size, layers = self.recipe.problem, len(self.matrix), self.recipe.layers
        blocks = self.matrix.transpose(2, 0, 1)
        columns, outer = (
            ops.convert_to_tensor(matrix.reshape(len(matrix), -1), "float32")
            for matrix in (self.matrix, blocks @ blocks.swapaxes(1, 2))
        )
        log_gamma = ops.zeros_like(data[:, :1]) + ops.log(problem.pnz * ops.ones(problem.blocks))
        estimates = []
        for layer in range(layers):
            gamma = variance(ops, log_gamma)
            covariance = ops.reshape(ops.matmul(gamma, outer), (-1, size, size))
            precision = ops.inv(covariance + problem.noise**2 * ops.eye(size))
            weighted = ops.squeeze(ops.matmul(precision, data[..., None]), -1)
            found = ops.reshape(ops.matmul(weighted, columns), (-1, *self.matrix.shape[1:]))
            estimates.append(gamma[:, None] * found)
            if layer + 1 < layers:
                s = ops.matmul(ops.reshape(precision, (-1, size**2)), ops.transpose(outer))
                q = ops.sum(found**2, axis=1) + 1e-12
                change = self._change(ops, weights, gamma, s, q, layer / layers)
                log_gamma = corrected(ops, log_gamma + ops.log(q / s), change)
        return ops.stack(estimates, axis=1)

    def _change(
        self, ops: Ops, weights: Sequence[Values], gamma: Values, s: Values, q: Values, depth: float
    ) -> Values:
        """Return the learned part of the update, from each block and from the mean of all."""
        size, surprise = self.recipe.problem.block_size, ops.log(q / s)
        features = [
            ops.log(gamma) / 2 + 1,
            ops.arcsinh(3 * surprise),
            ops.arcsinh(2 * gamma),
            4 * gamma * s / size,
            ops.log(s / size),
            ops.arcsinh((q - s) / 4),
            ops.arcsinh(4 * gamma**2 * q / size),
            ops.zeros_like(s) + (3 * depth - 1.5),
        ]
        take_in, mix, change = convolutions(ops, weights)
        hidden = ops.relu(take_in(ops.transpose(ops.stack(features), (2, 1, 0))))
        together = ops.zeros_like(hidden) + ops.mean(hidden, axis=0)
        mixed = ops.relu(mix(ops.concatenate([hidden, together], axis=-1)))
        return ops.transpose(ops.squeeze(change(mixed), -1))


def _squared_errors(signals: Values, estimates: Values) -> Values:
    """The last layer's error. The earlier layers count a little, so that all learn at once."""
    ops = ops_for(estimates)
    errors = ops.mean((estimates - signals[:, None]) ** 2, axis=(2, 3))
    return 100 * (errors[:, -1] + 0.2 * ops.mean(errors, axis=1))
