"""The learned denoiser of ``ampnet``: shrinkage of local spectra, refined by a small U-Net.

Both stages see the image only through differences divided by the noise level, so
D(a·r + b, a·σ) = a·D(r, σ) + b and one model serves data in any unit. Both also return their
divergence ∂Dᵢ/∂rᵢ, which message passing would otherwise estimate with a second pass.

Images have the shape (batch, height, width, 1), with sides that are multiples of ``CELL``.
"""

import keras
from keras import ops

from proxfold.compressive.ampnet.layers import Convolution, Residual, enlarged, fold, unfold
from proxfold.compressive.ampnet.spectral import CELL, Denoised, SpectralShrinkage
from proxfold.core.backend import Tensor


class Denoiser(keras.Model):
    """Spectral shrinkage, and a U-Net that corrects it and predicts the remaining error.

    For a denoiser of least squared error, the divergence equals that error over σ² (Stein's lemma).

    Args:
        widths: Channels at a half, a quarter and an eighth of the resolution.
    """

    def __init__(self, widths: tuple[int, int, int]) -> None:
        super().__init__()
        fine, middle, coarse = widths
        self.spectral = SpectralShrinkage()
        self.head = Convolution(16, fine)
        self.down_middle = Convolution(4 * fine, middle, size=1)
        self.down_coarse = Convolution(4 * middle, coarse, size=1)
        self.up_middle = Convolution(coarse, 4 * middle, size=1, gain=0.5)
        self.up_fine = Convolution(middle, 4 * fine, size=1, gain=0.5)
        self.stages = [Residual(width) for width in (fine, middle, coarse, middle, fine)]
        self.tail = Convolution(fine, 8, gain=0.1)
        self.built = True

    def denoise(self, noisy: Tensor, sigma: Tensor) -> tuple[Denoised, Denoised]:
        """Return the result of the spectral stage, and that of both stages."""
        rough = self.spectral(noisy, sigma)
        # Strong edges would swamp everything else, so the views of the image are compressed.
        views = [
            0.5 * _compressed((rough.image - _local_mean(noisy)) / sigma),
            3 * _compressed((rough.image - ops.average_pool(rough.image, 3, 1, "same")) / sigma),
            (noisy - rough.image) / sigma,
            ops.log(sigma) - _local_mean(ops.log(sigma)),
        ]
        fine = self.stages[0](self.head(ops.concatenate([fold(v, 2) for v in views], axis=-1)))
        middle = self.stages[1](self.down_middle(fold(fine, 2)))
        coarse = self.stages[2](self.down_coarse(fold(middle, 2)))
        middle = self.stages[3](middle + unfold(self.up_middle(coarse), 2))
        fine = self.stages[4](fine + unfold(self.up_fine(middle), 2))
        correction, error = (unfold(part, 2) for part in ops.split(self.tail(fine), 2, axis=-1))
        image = rough.image + 0.05 * sigma * correction
        # The spectral stage's divergence is a good first guess, which the U-Net only scales.
        divergence = ops.stop_gradient(rough.divergence) * 4 * ops.sigmoid(0.3 * error - 1)
        return rough, Denoised(image, divergence)

    def call(self, inputs: tuple[Tensor, Tensor]) -> Tensor:
        """Return, as channels, all that training scores: both images and the last divergence."""
        rough, final = self.denoise(*inputs)
        return ops.concatenate([rough.image, final.image, final.divergence], axis=-1)


def _compressed(values: Tensor) -> Tensor:
    return values * ops.rsqrt(1 + ops.abs(values))


def _local_mean(image: Tensor) -> Tensor:
    return enlarged(ops.average_pool(ops.average_pool(image, CELL, CELL), 3, 1, "same"), CELL)
