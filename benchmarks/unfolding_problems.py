"""Problems that a user might bring, all simulated.

The network's design was settled on ``ricker``, ``lista`` and blurs like that of ``stars``. It was
never tuned on ``blocks``, ``fourier`` or ``masks``.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse

import proxfold
from proxfold.core.adapters import as_operator
from proxfold.learning.any_operator.examples import Pairs


class Problem(NamedTuple):
    """An operator, the law of its signals, and what each method is told of their structure."""

    operator: Any
    shape: tuple[int, ...]
    share: float
    noise: float
    amplitudes: Callable[[np.random.Generator, tuple[int, ...]], np.ndarray] = (
        np.random.Generator.standard_normal
    )
    block: int = 1
    penalty: Callable[[float], Any] = proxfold.L1

    def draw(self, rng: np.random.Generator, sets: int) -> Pairs:
        """Return data and signals."""
        active = rng.random((sets, *self.shape[:-1], self.shape[-1] // self.block)) < self.share
        signals = self.amplitudes(rng, (sets, *self.shape)) * active.repeat(self.block, axis=-1)
        clean = as_operator(self.operator, self.shape).forward(signals)
        noise = _complex if np.iscomplexobj(clean) else np.random.Generator.standard_normal
        return clean + self.noise * noise(rng, clean.shape), signals


def ricker() -> Problem:
    """Seismic deconvolution: 5% spikes under a Ricker wavelet."""
    times = np.arange(-12, 13) / 1.5
    matrix = linalg.convolution_matrix((1 - times**2) * np.exp(-(times**2) / 2), 128, "same")
    return Problem(matrix / np.linalg.norm(matrix, 2), (128,), share=0.05, noise=0.005)


def lista() -> Problem:
    """Borgerding and Schniter's benchmark: a 250 × 500 Gaussian matrix, 10% non-zeros, 40 dB."""
    matrix = np.random.default_rng(0).normal(size=(250, 500)) / np.sqrt(250)
    return Problem(matrix, (500,), share=0.1, noise=np.sqrt(0.2e-4))


def blocks() -> Problem:
    """Blocks of 4 under 120 × 320 columns whose neighbours correlate by 0.7, at 30 dB."""
    mixing = linalg.cholesky(linalg.toeplitz(0.7 ** np.arange(320)))
    matrix = np.random.default_rng(1).normal(size=(120, 320)) @ mixing / np.sqrt(120)
    groups = partial(proxfold.Group, size=4)
    return Problem(matrix, (320,), share=0.1, noise=0.0163, block=4, penalty=groups)


def fourier() -> Problem:
    """Complex spikes from 96 of 256 Fourier coefficients, the low ones likelier, at 30 dB."""
    odds = 1 / (1 + np.abs(np.fft.fftfreq(256)) * 8)
    kept = np.random.default_rng(2).choice(256, 96, replace=False, p=odds / odds.sum())
    matrix = linalg.dft(256, "sqrtn")[kept]
    return Problem(matrix, (256,), share=0.08, noise=0.009, amplitudes=_complex)


def stars() -> Problem:
    """Points of light on 24 × 24 pixels, blurred and seen at half the resolution, at 30 dB."""
    offsets = np.arange(24) - (2 * np.arange(12) + 0.5)[:, None]
    blur = np.exp(-((offsets / 1.2) ** 2) / 2) * (np.abs(offsets) < 5) / 2
    matrix, penalty = sparse.kron(blur, blur, "csr"), partial(proxfold.L1, nonnegative=True)
    return Problem(matrix, (24, 24), 0.015, 0.0031, _brightness, penalty=penalty)


def masks() -> Problem:
    """Points of light on 20 × 20 pixels, summed through 160 random masks of 0 and 1, at 45 dB."""
    matrix = np.random.default_rng(3).integers(2, size=(160, 20, 20)) / 10
    penalty = partial(proxfold.L1, nonnegative=True)
    return Problem(matrix, (20, 20), 0.06, 0.007, _brightness, penalty=penalty)


def _brightness(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    return rng.exponential(size=shape)


def _complex(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    return (rng.standard_normal(shape) + 1j * rng.standard_normal(shape)) / np.sqrt(2)


PROBLEMS = {make.__name__: make for make in (ricker, lista, stars, blocks, fourier, masks)}
