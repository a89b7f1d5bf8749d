"""The network: in each layer two exact solves, and a small CNN that chooses their next priors.

With H the blur in the lowest modes, γ a variance for each cell and C the shots' covariance,

    P = (H diag(γ) Hᵀ + σ²I)⁻¹      sₙ = hₙᵀ P hₙ      qₙ = hₙᵀ P C P hₙ
    log γ ← log γ + log(q / s) + CNN

The shots' mean m is known far better than any one shot, so it has a prior of its own, with the
mean μ and the variance ν. The same solve for ν gives uₙ = hₙᵀ P (m − Hμ), and μ ← μ + νu + CNN.
"""

import keras
import numpy as np
from keras import ops

from proxfold.core.backend import Tensor
from proxfold.learning.covariance import Convolution, corrected, variance
from proxfold.photothermal.covnet.blocks import Block
from proxfold.photothermal.covnet.forms import Forms
from proxfold.photothermal.covnet.moments import CELLS_PER_MODE, POINTS_PER_CELL, Moments
from proxfold.photothermal.covnet.recipe import Shape

_LAGS = (1, 2)
_MEAN_FEATURES, _COVARIANCE_FEATURES = 10, 5 + len(_LAGS)


class Network(keras.Model):
    """Maps a batch of moments to logits, (batch, layers, points, 2): of a stripe, and of light."""

    def __init__(
        self, shape: Shape, rng: np.random.Generator, cells_per_mode: int = CELLS_PER_MODE
    ) -> None:
        super().__init__()
        self.cells_per_mode = cells_per_mode
        self.shape, channels = shape, shape.channels
        features = _MEAN_FEATURES + shape.covariance * _COVARIANCE_FEATURES
        self.blocks = [Block(features, channels, rng) for _ in range(shape.layers)]
        self.priors = [Convolution(1, channels, 4, rng, 0.02) for _ in range(shape.layers - 1)]
        self.readout = Convolution(1, channels, 2 * POINTS_PER_CELL, rng, 0.1)
        self.built = True

    def call(self, inputs: tuple[Tensor, ...]) -> Tensor:
        """Take the parts of ``Moments``, each with the batch first."""
        return self.unfold(inputs)[0]

    def unfold(self, inputs: tuple[Tensor, ...]) -> tuple[Tensor, Tensor, Tensor]:
        """Return the logits, and the last μ and γ, each with shape (cells, batch)."""
        moments = Moments(*inputs)
        modes = moments.mean.shape[1]
        cells = modes * self.cells_per_mode
        forms = Forms(modes, cells)
        zeros = ops.zeros((cells, 1)) * moments.context[:, 0]
        context = [zeros + value for value in ops.unstack(moments.context, axis=1)]
        mean, log_nu, log_gamma = zeros, zeros - 1, zeros
        state, logits = zeros[..., None], []
        for layer, block in enumerate(self.blocks):
            if layer:
                changes = ops.transpose(self.priors[layer - 1](state), (2, 0, 1))
                stretch, shift, nu_change, gamma_change = ops.unstack(changes)
                mean = ops.relu(mean * (1 + 0.3 * stretch) + 0.1 * shift)
                log_nu = corrected(log_nu, nu_change - 0.4)
                log_gamma = corrected(log_gamma, gamma_change)
            mean, features = _test_mean(moments, forms, mean, log_nu)
            if self.shape.covariance:
                log_gamma, more = _test_covariance(moments, forms, log_gamma)
                features += more
            state = block(state, ops.transpose(ops.stack(features + context), (1, 2, 0)))
            logits.append(self.readout(state))
        by_example = 4 * ops.transpose(ops.stack(logits), (2, 0, 1, 3))
        shape = (-1, len(logits), cells * POINTS_PER_CELL, 2)
        return ops.reshape(by_example, shape), mean, variance(log_gamma)


def _solve(forms: Forms, variances: Tensor, gains: Tensor) -> tuple[Tensor, Tensor]:
    """Return diag(gains) P, (batch, Q, Q), and s, (cells, batch)."""
    rows, columns = gains[:, :, None], gains[:, None, :]
    noise = ops.eye(forms.modes) * (1 - rows**2)
    weights = rows * ops.inv(forms.covariance(variances) * (rows * columns) + noise)
    return weights, ops.maximum(forms.diagonals(weights * columns)[0], 1e-3)


def _band(gains: Tensor, like: Tensor) -> Tensor:
    """The share of the modes that lie above the noise, in every cell."""
    return ops.zeros_like(like) + (4 * ops.mean(gains**2, axis=1) - 2)


def _test_mean(
    moments: Moments, forms: Forms, mean: Tensor, log_nu: Tensor
) -> tuple[Tensor, list[Tensor]]:
    """Return the posterior mean of the heat, and the evidence about it in each cell."""
    nu, gains = variance(log_nu), moments.mean_gains
    weights, expected = _solve(forms, nu, gains)
    residual = moments.mean - gains * ops.transpose(ops.matmul(forms.basis, mean))
    weighted = ops.squeeze(ops.matmul(weights, residual[..., None]), -1)
    found = ops.transpose(ops.matmul(weighted, forms.basis))
    posterior = mean + nu * found
    return posterior, [
        ops.arcsinh(2 * posterior),
        ops.arcsinh(30 * posterior) / 2 - 1,
        ops.arcsinh(10 * nu * found),
        ops.arcsinh(found * ops.rsqrt(expected)),
        log_nu / 3 + 1,
        ops.log(expected) / 3 - 0.5,
        2 * nu * expected,
        _band(gains, mean),
    ]


def _test_covariance(
    moments: Moments, forms: Forms, log_gamma: Tensor
) -> tuple[Tensor, list[Tensor]]:
    """Return MacKay's update of log γ, and the evidence about γ in each cell."""
    gamma, gains = variance(log_gamma), moments.covariance_gains
    weights, expected = _solve(forms, gamma, gains)
    energies = ops.matmul(ops.matmul(weights, moments.covariance), ops.swapaxes(weights, 1, 2))
    found, *across = forms.diagonals(energies, (0, *_LAGS))
    found = ops.maximum(found, 1e-3 * expected)
    surprise = ops.log(found / expected)
    updated = log_gamma + surprise
    return updated, [
        updated / 3 + 1,
        ops.arcsinh(2 * gamma * ops.sqrt(found)),
        ops.arcsinh(2 * surprise),
        2 * gamma * expected,
        _band(gains, gamma),
        # How alike a cell's two neighbours vary tells one wide source from two narrow ones.
        *(ops.arcsinh(3 * product / found) for product in across),
    ]
