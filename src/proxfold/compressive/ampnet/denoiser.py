"""The learned denoiser of ``ampnet``: shrinkage of local spectra, refined by a small U-Net.

Both stages see the image only through differences divided by the noise level, so
D(a·r + b, a·σ) = a·D(r, σ) + b and one model serves data in any unit. Both also return their
divergence ∂Dᵢ/∂rᵢ, which message passing would otherwise estimate with a second pass.

Images have the shape (batch, height, width, 1), with sides that are multiples of ``CELL``.
"""

from typing import Self

import numpy as np

from proxfold.base.errors import InputError
from proxfold.compressive.ampnet.layers import (
    Convolution,
    Residual,
    Values,
    Weight,
    Weights,
    enlarged,
    fold,
    unfold,
)
from proxfold.compressive.ampnet.spectral import CELL, Denoised, SpectralShrinkage
from proxfold.compressive.schedules import DenoiserTraining
from proxfold.core.ops import Ops
from proxfold.learning.model_file import ModelFile


class Denoiser:
    """Spectral shrinkage, and a U-Net that corrects it and predicts the remaining error.

    For a denoiser of least squared error, the divergence equals that error over σ² (Stein's lemma).

    Args:
        weights: Supplies the weights, in the order of a model file.
        widths: Channels at a half, a quarter and an eighth of the resolution.
    """

    def __init__(self, weights: Weights, widths: tuple[int, int, int]) -> None:
        fine, middle, coarse = widths
        self.spectral = SpectralShrinkage(weights)
        self.head = Convolution(weights, 16, fine)
        self.down_middle = Convolution(weights, 4 * fine, middle, size=1)
        self.down_coarse = Convolution(weights, 4 * middle, coarse, size=1)
        self.up_middle = Convolution(weights, coarse, 4 * middle, size=1, gain=0.5)
        self.up_fine = Convolution(weights, middle, 4 * fine, size=1, gain=0.5)
        self.stages = [Residual(weights, width) for width in (fine, middle, coarse, middle, fine)]
        self.tail = Convolution(weights, fine, 8, gain=0.1)

    @classmethod
    def from_file(cls, model: ModelFile) -> Self:
        """Take a file's arrays as they are, so that the widths it declares allocate nothing."""
        damaged = InputError(f"{model.source}: damaged model file, its weights and settings differ")
        left = model.weights[::-1]

        def stored(weight: Weight) -> np.ndarray:
            if not left or left[-1].shape != weight.shape:
                raise damaged
            return left.pop().astype(np.float32)

        denoiser = cls(stored, DenoiserTraining.parse(model.settings, model.source).widths)
        if left:
            raise damaged
        return denoiser

    def __call__(self, ops: Ops, noisy: Values, sigma: Values) -> Denoised:
        """Return the result of both stages."""
        return self.refine(ops, noisy, sigma, self.spectral(ops, noisy, sigma))

    def refine(self, ops: Ops, noisy: Values, sigma: Values, rough: Denoised) -> Denoised:
        """Correct the result of the spectral stage."""
        # Strong edges would swamp everything else, so the views of the image are compressed.
        detail = rough.image - ops.average_pool(rough.image, 3, 1, "same")
        views = [
            0.5 * _compressed(ops, (rough.image - _local_mean(ops, noisy)) / sigma),
            3 * _compressed(ops, detail / sigma),
            (noisy - rough.image) / sigma,
            ops.log(sigma) - _local_mean(ops, ops.log(sigma)),
        ]
        folded = ops.concatenate([fold(ops, view, 2) for view in views], axis=-1)
        fine = self.stages[0](ops, self.head(ops, folded))
        middle = self.stages[1](ops, self.down_middle(ops, fold(ops, fine, 2)))
        coarse = self.stages[2](ops, self.down_coarse(ops, fold(ops, middle, 2)))
        middle = self.stages[3](ops, middle + unfold(ops, self.up_middle(ops, coarse), 2))
        fine = self.stages[4](ops, fine + unfold(ops, self.up_fine(ops, middle), 2))
        parts = ops.split(self.tail(ops, fine), 2, axis=-1)
        correction, error = (unfold(ops, part, 2) for part in parts)
        # The spectral stage's divergence is a good first guess, which the U-Net only scales.
        divergence = ops.stop_gradient(rough.divergence) * 4 * ops.sigmoid(0.3 * error - 1)
        return Denoised(rough.image + 0.05 * sigma * correction, divergence)


def _compressed(ops: Ops, values: Values) -> Values:
    return values * ops.rsqrt(1 + ops.abs(values))


def _local_mean(ops: Ops, image: Values) -> Values:
    cells = ops.average_pool(image, CELL, CELL)
    return enlarged(ops, ops.average_pool(cells, 3, 1, "same"), CELL)
