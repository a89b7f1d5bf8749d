"""The covariance network for case 1: block sparse Bayesian learning, unfolded.

There is one data vector y, and each block b of columns A_b has one variance γ_b. A layer computes

    P = (Σ γ_b A_b A_bᵀ + σ²I)⁻¹      s_b = tr(A_bᵀ P A_b)      q_b = ‖A_bᵀ P y‖²
    x_b = γ_b A_bᵀ P y                log γ ← log γ + log(q / s) + a network shared by all blocks
"""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from proxfold.base.streams import stream
from proxfold.core.backend import Tensor, array, tensor
from proxfold.gaussian.covnet_recipe import MODEL_KIND, CovnetRecipe
from proxfold.learning.covariance import Convolution, corrected, muon_stage, variance
from proxfold.learning.model_file import ModelFile
from proxfold.learning.training import Batch, train

_FEATURES = 7


class Covnet(keras.Model):
    """Maps data, (sets, measurements), to signals, (sets, layers, block size, blocks)."""

    def __init__(self, recipe: CovnetRecipe) -> None:
        super().__init__()
        self.recipe, self.matrix = recipe, recipe.problem.matrix()
        rng, channels = stream(recipe.problem.seed, "weights"), recipe.channels
        # All layers share the weights: they learn from few examples, and compile quickly.
        self.hidden = Convolution(1, _FEATURES + 1, channels, rng, 1.0)
        self.mixed = Convolution(1, 2 * channels, channels, rng, 1.0)
        self.change = Convolution(1, channels, 1, rng, 0.0)
        self.built = True

    def call(self, data: Tensor) -> Tensor:
        """Return the estimate of each layer."""
        problem, size, layers = self.recipe.problem, len(self.matrix), self.recipe.layers
        columns = tensor(self.matrix.reshape(size, -1))
        outer = tensor(np.einsum("ikb,jkb->bij", self.matrix, self.matrix).reshape(-1, size**2))
        log_gamma = ops.zeros_like(data[:, :1]) + tensor([np.log(problem.pnz)] * problem.blocks)
        estimates = []
        for layer in range(layers):
            gamma = variance(log_gamma)
            covariance = ops.reshape(ops.matmul(gamma, outer), (-1, size, size))
            precision = ops.inv(covariance + problem.noise**2 * ops.eye(size))
            weighted = ops.squeeze(ops.matmul(precision, data[..., None]), -1)
            found = ops.reshape(ops.matmul(weighted, columns), (-1, *self.matrix.shape[1:]))
            estimates.append(gamma[:, None] * found)
            if layer + 1 < layers:
                s = ops.matmul(ops.reshape(precision, (-1, size**2)), ops.transpose(outer))
                q = ops.sum(found**2, axis=1) + 1e-12
                change = self._change(gamma, s, q, layer / layers)
                log_gamma = corrected(log_gamma + ops.log(q / s), change)
        return ops.stack(estimates, axis=1)

    def _change(self, gamma: Tensor, s: Tensor, q: Tensor, depth: float) -> Tensor:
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
        hidden = ops.relu(self.hidden(ops.transpose(ops.stack(features), (2, 1, 0))))
        together = ops.zeros_like(hidden) + ops.mean(hidden, axis=0)
        mixed = ops.relu(self.mixed(ops.concatenate([hidden, together], axis=-1)))
        return ops.transpose(ops.squeeze(self.change(mixed), -1))

    def estimates(self, data: np.ndarray) -> np.ndarray:
        """Return the signals as an array, with the layers first."""
        return array(self(tensor(data))).swapaxes(0, 1)

    def learn(self, checkpoint: Path | None = None) -> list[dict[str, Any]]:
        """Train on fresh draws of the problem, and return the history."""
        stage = muon_stage(self, self.recipe.schedule, _last_errors)
        return train(self, [stage], self._batch, checkpoint=checkpoint)

    def file(self) -> ModelFile:
        """Return the network in the form that is stored."""
        return ModelFile(MODEL_KIND, self.recipe.model_dump(mode="json"), self.get_weights())

    def _batch(self, step: int) -> Batch:
        problem = self.recipe.problem
        rng = stream(problem.seed, "training", step)
        signals, data = problem.draw(self.matrix, rng, self.recipe.schedule.batch)
        return data, signals


def _last_errors(signals: Tensor, estimates: Tensor) -> Tensor:
    errors = ops.mean((estimates - signals[:, None]) ** 2, axis=(2, 3))
    return 100 * (errors[:, -1] + 0.2 * ops.mean(errors, axis=1))
