"""The networks that ``unfold`` offers, built for a user's operator at their initial values."""

from functools import partial
from typing import Literal, Self, TypeGuard

import numpy as np
from pydantic import Field, model_validator

from proxfold.base.errors import InputError
from proxfold.base.settings import Settings
from proxfold.core.adapters import Linear
from proxfold.core.operators import Dense
from proxfold.core.spectrum import estimated_spectrum
from proxfold.learning.any_operator.layout import Layout
from proxfold.learning.any_operator.lefista import lefista
from proxfold.learning.architecture import MAX_LAYERS, Architecture
from proxfold.learning.layered import Layered
from proxfold.learning.matrices import ResidualDescent, analytic_weights
from proxfold.learning.message_passing.block_variances import BlockVariances, cost_of
from proxfold.learning.message_passing.shared_variance import MessagePassing
from proxfold.learning.message_passing.statistics import Statistics
from proxfold.learning.message_passing.wiener import ByConjugateGradients, BySvd
from proxfold.learning.unfolded import block_network

Kind = Literal[
    "message_passing",
    "block_variances",
    "lista",
    "lbista",
    "lbfista",
    "elastic_net",
    "fast_elastic_net",
    "alista",
    "lefista",
]

_MESSAGE_PASSING = (None, "message_passing", "block_variances")

MAX_WEIGHTS = 2**26
# A Gaussian blur reaches this coherence at a standard deviation of about one pixel. On validation
# signals the two kinds of message passing did equally well there.
_COHERENT = 0.8
# With this many multiplications in a layer, ten take about 30 ms for each set.
_AFFORDABLE = 10**8
# An SVD of this rank takes about a minute.
MAX_RANK = 4096


class Design(Settings):
    """What ``unfold`` is asked for; it explains the fields."""

    kind: Kind | None
    layers: int = Field(ge=1, le=MAX_LAYERS)
    tied: bool | None
    block: int = Field(ge=1)
    shots: int | None = Field(ge=1)

    @model_validator(mode="after")
    def _options_suit_the_kind(self) -> Self:
        if self.tied is not None and self.kind in (*_MESSAGE_PASSING, "lefista"):
            raise ValueError(f"{self.kind or 'the default kind'} has no matrices to tie or untie")
        if self.kind == "lefista" and self.block > 1:
            raise ValueError("lefista shrinks single wavelet coefficients, and takes no block")
        return self

    @property
    def shares_matrices(self) -> bool:
        """Whether all layers have the same S and B. ALISTA's are not learned, but its steps are."""
        return self.kind != "alista" if self.tied is None else self.tied

    def least_weights(self, layout: Layout) -> int:
        """Return roughly how many numbers the network learns, and no more."""
        if self.kind == "lefista":
            return int(np.prod(layout.shape[-2:]))
        if self.kind in (*_MESSAGE_PASSING, "alista"):
            return self.layers
        return layout.size**2 * (1 if self.shares_matrices else self.layers)


def suitable_kind(operator: Linear, layout: Layout) -> Kind:
    """Return the kind of message passing for this operator."""
    if not _has_svd(operator) or cost_of(*operator.matrix.shape) > _AFFORDABLE:
        return "message_passing"
    columns = operator.matrix / (np.linalg.norm(operator.matrix, axis=0) + 1e-30)
    blocks = np.arange(layout.size) % layout.positions
    sample = np.random.default_rng(0).permutation(layout.size)[:200]
    cosines = np.abs(columns[:, sample].T @ columns) * (blocks[sample, None] != blocks)
    return "block_variances" if np.median(cosines.max(axis=1)) > _COHERENT else "message_passing"


def column_scales(design: Design, operator: Linear, layout: Layout) -> np.ndarray:
    """Return the lengths that even out A's columns for message passing, alike within a block."""
    if design.kind not in _MESSAGE_PASSING or not _has_svd(operator):
        return np.ones(layout.size, np.float32)
    powers = np.sum(operator.matrix**2, axis=0).reshape(-1, layout.positions)
    lengths = np.sqrt(np.maximum(powers.mean(axis=0) / powers.mean(), 1e-4))
    return np.tile(lengths, len(powers))


def build(design: Design, operator: Linear, layout: Layout, statistics: Statistics) -> Layered:
    """Return the network, for the packed operator and arrays of the layout."""
    scales = column_scales(design, operator, layout)
    if design.kind == "message_passing":
        wiener = (
            BySvd(operator.matrix / scales)
            if _has_svd(operator)
            else ByConjugateGradients(operator)
        )
        return MessagePassing(wiener, statistics, design.layers, layout.blocks, scales)
    if design.kind == "lefista":
        norm = 1.01 * float(estimated_spectrum(operator).eigenvalues.max()) ** 0.5
        return lefista(operator, norm, layout.shape, design.layers)
    if not _has_svd(operator) or design.least_weights(layout) > MAX_WEIGHTS:
        raise InputError(
            f"{design.kind} needs matrices that are too large for signals of {layout.size} values; "
            "the default kind and lefista need none"
        )
    if design.kind == "block_variances":
        matrix = operator.matrix / scales
        return BlockVariances(matrix, statistics, design.layers, layout.blocks, scales)
    return _with_matrices(design, operator, layout, statistics)


def _with_matrices(design: Design, operator: Dense, layout: Layout, known: Statistics) -> Layered:
    """Start from ISTA's step, or from ALISTA's weights, and a threshold below an active block."""
    matrix, free = operator.matrix, design.kind != "alista"
    weights, step = matrix, 1 / operator.norm**2
    if not free:
        in_blocks = matrix.reshape(len(matrix), -1, layout.positions)
        weights = analytic_weights(in_blocks, 10 * known.noise).reshape(matrix.shape)
        step = min(1.5 / float(np.linalg.norm(weights.T @ matrix, 2)), 1)
    gain = step * float(np.vdot(weights, matrix)) / layout.size
    threshold = 0.3 * gain * (layout.blocks[0] * known.power) ** 0.5
    kind = "lbista" if design.kind in ("lista", "alista") else design.kind
    architecture = Architecture(kind=kind, tied=design.shares_matrices, layers=design.layers)
    shape = (layout.shots or 1, layout.size)
    descent = partial(ResidualDescent, operator, weights, step, free, shape)
    return block_network(architecture, descent, threshold, threshold, layout.blocks)


def _has_svd(operator: Linear) -> TypeGuard[Dense]:
    return isinstance(operator, Dense) and min(operator.matrix.shape) <= MAX_RANK
