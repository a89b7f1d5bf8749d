"""The network: in each layer two exact solves, and a small CNN that chooses their next priors.

With H the blur in the lowest modes, γ a variance for each cell and C the shots' covariance,

    P = (H diag(γ) Hᵀ + σ²I)⁻¹      sₙ = hₙᵀ P hₙ      qₙ = hₙᵀ P C P hₙ
    log γ ← log γ + log(q / s) + CNN

The shots' mean m is known far better than any one shot, so it has a prior of its own, with the
mean μ and the variance ν. The same solve for ν gives uₙ = hₙᵀ P (m − Hμ), and μ ← μ + νu + CNN.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from proxfold.core.ops import Ops
from proxfold.learning.covnet.layers import (
    Convolution,
    Kernel,
    Values,
    convolutions,
    corrected,
    variance,
    weight_shapes,
)
from proxfold.photothermal.covnet.forms import Forms
from proxfold.photothermal.covnet.moments import CELLS_PER_MODE, COARSE, POINTS_PER_CELL, Moments
from proxfold.photothermal.covnet.recipe import Shape

_LAGS = 2
_MEAN_FEATURES, _COVARIANCE_FEATURES = 10, 5 + _LAGS


@dataclass(frozen=True)
class Network:
    """A network without its weights."""

    shape: Shape
    cells_per_mode: int = CELLS_PER_MODE

    @property
    def outputs(self) -> int:
        """The number of values for each point."""
        return 5 if self.shape.contrasts else 2

    @property
    def kernels(self) -> list[Kernel]:
        """Each layer's CNN, those that choose the priors, the readout, and the overviews."""
        layers, channels = self.shape.layers, self.shape.channels
        features = _MEAN_FEATURES + self.shape.covariance * _COVARIANCE_FEATURES
        evidence = Kernel(3, features, channels, 0.5)
        near, far, update = (
            Kernel(taps, channels, channels, gain) for taps, gain in ((3, 1.4), (7, 1), (3, 0.3))
        )
        return [
            *[evidence, near, far, update] * layers,
            *[Kernel(1, channels, 4, 0.02)] * (layers - 1),
            Kernel(1, channels, self.outputs * POINTS_PER_CELL, 0.1),
            *[Kernel(1, channels, channels, 0)] * (layers * self.shape.overview),
        ]

    @property
    def size(self) -> int:
        """The number of weights, found without making them."""
        return sum(math.prod(shape) for shape in weight_shapes(self.kernels))

    def __call__(self, ops: Ops, weights: Sequence[Values], inputs: Sequence[Values]) -> Values:
        """Return logits, (batch, layers, points, outputs).

        The outputs are the log-odds of a lit stripe that absorbs more than sound metal, and of
        light. With ``contrasts`` there follow those of a lit stripe that absorbs less, and the two
        values that ``contrast_distribution`` takes.

        The inputs are the parts of ``Moments``, each with the batch first.
        """
        return self.unfold(ops, weights, inputs)[0]

    def unfold(
        self, ops: Ops, weights: Sequence[Values], inputs: Sequence[Values]
    ) -> tuple[Values, Values, Values]:
        """Return the logits, and the last μ and γ, each with shape (cells, batch)."""
        moments, layers, learned = Moments(*inputs), self.shape.layers, convolutions(ops, weights)
        *priors, readout = learned[4 * layers : 5 * layers]
        overviews = learned[5 * layers :]
        modes = moments.mean.shape[1]
        cells = modes * self.cells_per_mode
        forms = Forms(ops, modes, cells, _LAGS)
        zeros = ops.zeros((cells, 1)) * moments.context[:, 0]
        context = [zeros + value for value in ops.unstack(moments.context, axis=1)]
        mean, log_nu, log_gamma = zeros, zeros - 1, zeros
        state, logits = zeros[..., None], []
        for layer in range(layers):
            if layer:
                changes = ops.transpose(priors[layer - 1](state), (2, 0, 1))
                stretch, shift, nu_change, gamma_change = ops.unstack(changes)
                mean = ops.relu(mean * (1 + 0.3 * stretch) + 0.1 * shift)
                log_nu = corrected(ops, log_nu, nu_change - 0.4)
                log_gamma = corrected(ops, log_gamma, gamma_change)
            mean, features = _test_mean(moments, forms, mean, log_nu)
            if self.shape.covariance:
                log_gamma, more = _test_covariance(moments, forms, log_gamma)
                features += more
            evidence = ops.transpose(ops.stack(features + context), (1, 2, 0))
            cnn = learned[4 * layer : 4 * layer + 4] + overviews[layer : layer + 1]
            state = _next_state(ops, cnn, state, evidence)
            logits.append(readout(state))
        by_example = 4 * ops.transpose(ops.stack(logits), (2, 0, 1, 3))
        by_point = ops.reshape(by_example, (-1, layers, cells * POINTS_PER_CELL, self.outputs))
        return by_point, mean, variance(ops, log_gamma)


def contrast_distribution(ops: Ops, logits: Values) -> tuple[Values, Values]:
    """Return the centre and the scale of the logistic distribution of log |log contrast|."""
    return logits[..., 3] / 4, 0.02 + 0.3 * ops.logaddexp(logits[..., 4] / 2, 0.0)


def _next_state(ops: Ops, cnn: Sequence[Convolution], state: Values, evidence: Values) -> Values:
    """Update the hidden state from the evidence, near each cell, around it and over all."""
    take_in, near, far, update, *overviews = cnn
    state = state + take_in(evidence)
    active, cells = ops.relu(state), state.shape[0]
    groups = np.arange(cells, dtype=np.int32) // COARSE
    around = far(ops.segment_sum(active, groups, cells // COARSE) / COARSE)
    for overview in overviews:
        around = around + overview(ops.mean(active, axis=0, keepdims=True))
    return 0.8 * state + update(ops.relu(near(active) + ops.take(around, groups, 0)))


def _solve(forms: Forms, variances: Values, gains: Values) -> tuple[Values, Values]:
    """Return diag(gains) P, (batch, Q, Q), and s, (cells, batch)."""
    ops, rows, columns = forms.ops, gains[:, :, None], gains[:, None, :]
    noise = ops.eye(forms.modes) * (1 - rows**2)
    weights = rows * ops.inv(forms.covariance(variances) * (rows * columns) + noise)
    return weights, ops.maximum(forms.diagonals(weights * columns)[0], 1e-3)


def _band(ops: Ops, gains: Values, like: Values) -> Values:
    """The share of the modes that lie above the noise, in every cell."""
    return ops.zeros_like(like) + (4 * ops.mean(gains**2, axis=1) - 2)


def _test_mean(
    moments: Moments, forms: Forms, mean: Values, log_nu: Values
) -> tuple[Values, list[Values]]:
    """Return the posterior mean of the heat, and the evidence about it in each cell."""
    ops = forms.ops
    nu, gains = variance(ops, log_nu), moments.mean_gains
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
        _band(ops, gains, mean),
    ]


def _test_covariance(
    moments: Moments, forms: Forms, log_gamma: Values
) -> tuple[Values, list[Values]]:
    """Return MacKay's update of log γ, and the evidence about γ in each cell."""
    ops = forms.ops
    gamma, gains = variance(ops, log_gamma), moments.covariance_gains
    weights, expected = _solve(forms, gamma, gains)
    energies = ops.matmul(ops.matmul(weights, moments.covariance), ops.swapaxes(weights, 1, 2))
    found, *across = forms.diagonals(energies, _LAGS)
    found = ops.maximum(found, 1e-3 * expected)
    surprise = ops.log(found / expected)
    updated = log_gamma + surprise
    return updated, [
        updated / 3 + 1,
        ops.arcsinh(2 * gamma * ops.sqrt(found)),
        ops.arcsinh(2 * surprise),
        2 * gamma * expected,
        _band(ops, gains, gamma),
        # How alike a cell's two neighbours vary tells one wide source from two narrow ones.
        *(ops.arcsinh(3 * product / found) for product in across),
    ]
