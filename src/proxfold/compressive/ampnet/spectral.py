"""The denoiser's first stage: learned shrinkage of the spectra of overlapping windows."""

from typing import NamedTuple

import numpy as np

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
from proxfold.core.ops import Ops

CELL = 8
"""The stride of the spectral windows, which are two cells wide, and of the coarsest features."""


class Denoised(NamedTuple):
    """An estimate of the clean image, and its divergence at each pixel."""

    image: Values
    divergence: Values


class SpectralShrinkage:
    """Scales each Fourier coefficient of overlapping windows by a learned function of the powers.

    A fine periodic texture is a few coefficients here, whereas a small network would have to learn
    each frequency and direction apart.
    """

    def __init__(self, weights: Weights, width: int = 48) -> None:
        self._kernels = _windowed_fourier()
        frequencies = self._kernels[0].shape[-1] // 2
        self.slope = weights(Weight((frequencies,), mean=3.0))
        self.offset = weights(Weight((frequencies,), mean=-5.0))
        self.pooling = weights(Weight((frequencies,), mean=0.5))
        self.summary = Convolution(weights, frequencies, width, size=1)
        self.context = Residual(weights, width)
        self.correction = Convolution(weights, width, frequencies, size=1, gain=0.1)

    def __call__(self, ops: Ops, noisy: Values, sigma: Values) -> Denoised:
        """Denoise an image whose noise has the standard deviation σ at each pixel."""
        analysis, synthesis, window = map(ops.convert_to_tensor, self._kernels)
        spectra = ops.conv(_cells(ops, noisy), analysis)
        variance = ops.conv(_cells(ops, ops.square(sigma)), window)
        real, imaginary = ops.split(spectra, 2, axis=-1)
        power = (ops.square(real) + ops.square(imaginary)) / variance
        level = ops.log(1 + power)
        nearby = ops.log(1 + ops.average_pool(power, 3, 1, "same"))
        context = self.context(ops, self.summary(ops, 0.5 * level - 0.4))
        gain = ops.sigmoid(
            self.slope * level
            + self.pooling * nearby
            + self.offset
            + 4 * self.correction(ops, ops.relu(context))
        )
        removed = ops.concatenate([real * (1 - gain), imaginary * (1 - gain)], axis=-1)
        noise = unfold(ops, ops.conv(removed, synthesis), CELL)
        # The derivative through a coefficient's own power; the other paths add little.
        slopes = gain * (1 + ops.abs(self.slope) * (1 - gain) * power / (1 + power))
        divergence = ops.average_pool(ops.mean(slopes, axis=-1, keepdims=True), 2, 1)
        return Denoised(noisy - noise, enlarged(ops, divergence, CELL))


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
        return cells.reshape(2, 2, CELL**2, -1).astype(np.float32)

    return kernel(analysis), kernel(synthesis)[::-1, ::-1].swapaxes(2, 3).copy(), kernel(window**2)


def _cells(ops: Ops, image: Values) -> Values:
    mirrored = ops.pad(image, ((0, 0), (CELL, CELL), (CELL, CELL), (0, 0)), "symmetric")
    return fold(ops, mirrored, CELL)
