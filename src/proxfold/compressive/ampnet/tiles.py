"""Runs the denoiser over an image of any size, in overlapping tiles."""

import itertools
from collections.abc import Callable

import numpy as np

from proxfold.compressive.ampnet.numpy_ops import NUMPY
from proxfold.compressive.ampnet.spectral import CELL, Denoised
from proxfold.core.ops import Ops

TILE = 640
HALO = 24

Denoise = Callable[[Ops, np.ndarray, np.ndarray], Denoised]
Watch = Callable[[np.ndarray, np.ndarray], None]
"""Is shown each image that an iteration is about to denoise, and its σ."""


def in_tiles(denoise: Denoise, noisy: np.ndarray, sigma: np.ndarray, view: int) -> Denoised:
    """Denoise arrays of shape (height, width).

    Args:
        denoise: Takes and returns batches.
        noisy: r.
        sigma: The level of its noise.
        view: Picks a mirroring and a shift, so that successive calls err differently.
    """
    if view & 4:
        turned = _in_tiles(denoise, noisy.T, sigma.T, view)
        return Denoised(turned.image.T, turned.divergence.T)
    return _in_tiles(denoise, noisy, sigma, view)


def _in_tiles(denoise: Denoise, noisy: np.ndarray, sigma: np.ndarray, view: int) -> Denoised:
    flip = np.s_[:: -1 if view & 1 else 1, :: -1 if view & 2 else 1]
    shifts = (3 * view % CELL, 5 * view % CELL)
    margins = [
        (shift, -length % CELL + CELL - shift)
        for shift, length in zip(shifts, noisy.shape, strict=True)
    ]
    inputs = [np.pad(image[flip], margins, "symmetric") for image in np.array([noisy, sigma], "f")]
    outputs = [np.empty_like(image) for image in inputs]
    for down, across in itertools.product(*map(_spans, inputs[0].shape)):
        read, write, keep = zip(down, across, strict=True)
        results = denoise(NUMPY, *(image[read][None, :, :, None] for image in inputs))
        for output, result in zip(outputs, results, strict=True):
            output[write] = result[0, :, :, 0][keep]
    inner = tuple(slice(before, -after) for before, after in margins)
    return Denoised(*(output[inner][flip] for output in outputs))


def _spans(length: int) -> list[tuple[slice, slice, slice]]:
    """Return what each tile reads, what it writes, and where that lies within it."""
    count = -(-length // TILE)
    core = -(-length // (count * CELL)) * CELL
    size, spans = min(length, core + 2 * HALO), []
    for first in range(0, length, core):
        start, last = min(max(first - HALO, 0), length - size), min(first + core, length)
        spans.append(
            (slice(start, start + size), slice(first, last), slice(first - start, last - start))
        )
    return spans
