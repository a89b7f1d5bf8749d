"""Puts a trained network's weights into a larger one, which then computes the same."""

from collections.abc import Sequence

import numpy as np

from proxfold.learning.covnet.layers import initial_weights
from proxfold.photothermal.covnet.moments import POINTS_PER_CELL
from proxfold.photothermal.covnet.network import Network

# New outputs start as log-odds of −4, which suits stripes that are rare.
_NEW_BIAS = -1.0


def grown(
    weights: Sequence[np.ndarray], small: Network, large: Network, rng: np.random.Generator
) -> list[np.ndarray]:
    """Return weights for a network of as many layers, and at least the channels and outputs.

    The new channels start at random, and nothing old listens to them yet.
    """
    result, readout = initial_weights(large.kernels, rng), 5 * large.shape.layers - 1
    result[2 * readout + 1].reshape(POINTS_PER_CELL, -1)[:, 2:3] = _NEW_BIAS
    for index, kernel in enumerate(small.kernels):
        groups = POINTS_PER_CELL if index == readout else 1
        kept = kernel.outputs // groups
        matrix, bias = result[2 * index : 2 * index + 2]
        taps = matrix.reshape(kernel.taps, -1, groups, len(bias) // groups)
        taps[..., :kept] = 0
        taps[:, : kernel.inputs, :, :kept] = weights[2 * index].reshape(
            kernel.taps, -1, groups, kept
        )
        bias.reshape(groups, -1)[:, :kept] = weights[2 * index + 1].reshape(groups, kept)
    return result
