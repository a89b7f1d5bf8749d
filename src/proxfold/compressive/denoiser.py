"""The learned denoiser of ``ampnet``: shrinkage of local spectra, refined by a small U-Net.

Both stages see the image only through differences divided by the noise level, so
D(a·r + b, a·σ) = a·D(r, σ) + b and one model serves data in any unit. Both also return their
divergence ∂Dᵢ/∂rᵢ, which message passing would otherwise estimate with a second pass.

Images have the shape (batch, height, width, 1), with sides that are multiples of ``CELL``.
"""

from typing import NamedTuple

import keras
import numpy as np
from keras import ops

from proxfold.core.backend import Tensor, tensor

CELL = 8
"""The stride of the spectral windows, which are two cells wide, and of the coarsest features."""


class Denoised(NamedTuple):
    """An estimate of the clean image, and its divergence at each pixel."""

    image: Tensor
    divergence: Tensor


class Convolution(keras.Layer):
    """A convolution whose kernel is kept as a matrix, which is the form that Muon optimises."""

    def __init__(self, inputs: int, outputs: int, size: int = 3, gain: float = 1.0) -> None:
        super().__init__()
        self._shape = (size, size, inputs, outputs)
        spread = keras.initializers.RandomNormal(stddev=gain / np.sqrt(size * size * inputs))
        self.kernel = self.add_weight(shape=(size * size * inputs, outputs), initializer=spread)
        self.bias = self.add_weight(shape=(outputs,), initializer="zeros")
        self.built = True

    def call(self, features: Tensor) -> Tensor:
        """Convolve, keeping the size."""
        return ops.conv(features, ops.reshape(self.kernel, self._shape), padding="same") + self.bias


class Residual(keras.Layer):
    """Two convolutions around a rectifier, added to their input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = Convolution(width, width, gain=1.4)
        self.second = Convolution(width, width, gain=0.2)
        self.built = True

    def call(self, features: Tensor) -> Tensor:
        """Return the corrected features."""
        return features + self.second(ops.relu(self.first(features)))


class SpectralShrinkage(keras.Layer):
    """Scales each Fourier coefficient of overlapping windows by a learned function of the powers.

    A fine periodic texture is a few coefficients here, whereas a small network would have to learn
    each frequency and direction apart.
    """

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self._analysis, self._synthesis, self._window = _windowed_fourier()
        frequencies = self._analysis.shape[-1] // 2
        constant = keras.initializers.Constant
        self.slope = self.add_weight(shape=(frequencies,), initializer=constant(3.0))
        self.offset = self.add_weight(shape=(frequencies,), initializer=constant(-5.0))
        self.pooling = self.add_weight(shape=(frequencies,), initializer=constant(0.5))
        self.summary = Convolution(frequencies, width, size=1)
        self.context = Residual(width)
        self.correction = Convolution(width, frequencies, size=1, gain=0.1)
        self.built = True

    def call(self, noisy: Tensor, sigma: Tensor) -> Denoised:
        """Denoise an image whose noise has the standard deviation σ at each pixel."""
        spectra = ops.conv(_fold(_mirrored(noisy), CELL), tensor(self._analysis))
        variance = ops.conv(_fold(_mirrored(ops.square(sigma)), CELL), tensor(self._window))
        real, imaginary = ops.split(spectra, 2, axis=-1)
        power = (ops.square(real) + ops.square(imaginary)) / variance
        level = ops.log(1 + power)
        nearby = ops.log(1 + ops.average_pool(power, 3, 1, "same"))
        context = self.context(self.summary(0.5 * level - 0.4))
        gain = ops.sigmoid(
            self.slope * level
            + self.pooling * nearby
            + self.offset
            + 4 * self.correction(ops.relu(context))
        )
        removed = ops.concatenate([real * (1 - gain), imaginary * (1 - gain)], axis=-1)
        noise = _unfold(ops.conv(removed, tensor(self._synthesis)), CELL)
        # The derivative through a coefficient's own power; the other paths add little.
        slopes = gain * (1 + ops.abs(self.slope) * (1 - gain) * power / (1 + power))
        divergence = ops.average_pool(ops.mean(slopes, axis=-1, keepdims=True), 2, 1)
        return Denoised(noisy - noise, _enlarged(divergence, CELL))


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
        fine = self.stages[0](self.head(ops.concatenate([_fold(v, 2) for v in views], axis=-1)))
        middle = self.stages[1](self.down_middle(_fold(fine, 2)))
        coarse = self.stages[2](self.down_coarse(_fold(middle, 2)))
        middle = self.stages[3](middle + _unfold(self.up_middle(coarse), 2))
        fine = self.stages[4](fine + _unfold(self.up_fine(middle), 2))
        correction, error = (_unfold(part, 2) for part in ops.split(self.tail(fine), 2, axis=-1))
        image = rough.image + 0.05 * sigma * correction
        # The spectral stage's divergence is a good first guess, which the U-Net only scales.
        divergence = ops.stop_gradient(rough.divergence) * 4 * ops.sigmoid(0.3 * error - 1)
        return rough, Denoised(image, divergence)

    def call(self, inputs: tuple[Tensor, Tensor]) -> Tensor:
        """Return, as channels, all that training scores: both images and the last divergence."""
        rough, final = self.denoise(*inputs)
        return ops.concatenate([rough.image, final.image, final.divergence], axis=-1)


def _windowed_fourier() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return 2 × 2 kernels over folded cells: analysis, synthesis, and the squared window.

    The sine window at half overlap makes a tight frame. Each window's mean is left out, so
    synthesis after analysis returns the image less a smooth mean.
    """
    side = 2 * CELL
    taper = np.sin(np.pi * (np.arange(side) + 0.5) / side) / np.sqrt(CELL)
    window = np.outer(taper, taper).reshape(-1, 1)
    rows, columns = np.indices((side, side)).reshape(2, -1)
    index, conjugate = np.arange(side**2), (-rows % side) * side + (-columns % side)
    kept = (index > 0) & (index <= conjugate)
    phase = 2 * np.pi * (np.outer(rows, rows[kept]) + np.outer(columns, columns[kept])) / side
    atoms = window * np.hstack([np.cos(phase), np.sin(phase)])
    analysis = atoms - window / window.sum() * atoms.sum(axis=0)
    synthesis = atoms * np.tile(np.where(index == conjugate, 1, 2)[kept], 2) / 4

    def kernel(columns: np.ndarray) -> np.ndarray:
        cells = columns.reshape(2, CELL, 2, CELL, -1).swapaxes(1, 2)
        return cells.reshape(2, 2, CELL**2, -1)

    return kernel(analysis), kernel(synthesis)[::-1, ::-1].swapaxes(2, 3), kernel(window**2)


def _fold(image: Tensor, factor: int) -> Tensor:
    """Move squares of pixels into channels."""
    _, height, width, channels = image.shape
    rows, columns = height // factor, width // factor
    squares = ops.reshape(image, (-1, factor, columns, factor * channels))
    squares = ops.transpose(squares, (0, 2, 1, 3))
    return ops.reshape(squares, (-1, rows, columns, factor**2 * channels))


def _unfold(features: Tensor, factor: int) -> Tensor:
    """Undo ``_fold``."""
    _, rows, columns, channels = features.shape
    squares = ops.reshape(features, (-1, columns, factor, channels // factor))
    squares = ops.transpose(squares, (0, 2, 1, 3))
    return ops.reshape(squares, (-1, rows * factor, columns * factor, channels // factor**2))


def _compressed(values: Tensor) -> Tensor:
    return values * ops.rsqrt(1 + ops.abs(values))


def _mirrored(image: Tensor) -> Tensor:
    return ops.pad(image, ((0, 0), (CELL, CELL), (CELL, CELL), (0, 0)), "symmetric")


def _enlarged(image: Tensor, factor: int) -> Tensor:
    return ops.image.resize(image, (image.shape[1] * factor, image.shape[2] * factor))


def _local_mean(image: Tensor) -> Tensor:
    return _enlarged(ops.average_pool(ops.average_pool(image, CELL, CELL), 3, 1, "same"), CELL)
