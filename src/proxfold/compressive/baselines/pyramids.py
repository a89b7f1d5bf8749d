"""Wavelet transforms of whole images for BCS-SPL: an ordinary one, and the complex dual tree."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import pywt


class Pyramid(NamedTuple):
    """Coefficients: the coarse image, and for each level from the finest its stacked sub-bands."""

    coarse: np.ndarray
    levels: list[np.ndarray]


class Transform(Protocol):
    """Between a pyramid and an image whose sides are multiples of 2 to the power of its levels."""

    def analyse(self, image: np.ndarray, levels: int) -> Pyramid:
        """Return the coefficients."""

    def synthesise(self, pyramid: Pyramid) -> np.ndarray:
        """Undo ``analyse``."""


class Separable:
    """The periodic discrete wavelet transform, with three sub-bands to a level.

    Args:
        first: The wavelet of the finest level, or one for each axis.
        later: The same for the other levels, if they differ.
    """

    def __init__(self, first: object, later: object = None) -> None:
        self._wavelets = (first, later or first)

    def analyse(self, image: np.ndarray, levels: int) -> Pyramid:
        """Return the coefficients."""
        details = []
        for level in range(levels):
            image, bands = pywt.dwt2(image, self._wavelets[level > 0], "periodization")
            details.append(np.stack(bands))
        return Pyramid(image, details)

    def synthesise(self, pyramid: Pyramid) -> np.ndarray:
        """Undo ``analyse``."""
        image = pyramid.coarse
        for level, bands in reversed(list(enumerate(pyramid.levels))):
            image = pywt.idwt2((image, tuple(bands)), self._wavelets[level > 0], "periodization")
        return image


def _orthogonal(low: Sequence[float], high: Sequence[float]) -> pywt.Wavelet:
    return pywt.Wavelet(filter_bank=(low, high, low[::-1], high[::-1]))


def _trees() -> list[tuple[pywt.Wavelet, pywt.Wavelet]]:
    """Return the first and the later wavelet of both trees.

    These are the filters of Abdelnour and Selesnick (2001), and Kingsbury's Q-shift filters (2000).
    """
    a, b, c = 0.08838834764832, 0.69587998903400, 0.01122679215254
    first = [
        _orthogonal([0, -a, a, b, b, a, -a, c, c, 0], [0, -c, c, a, a, -b, b, -a, -a, 0]),
        _orthogonal([c, c, -a, a, b, b, a, -a, 0, 0], [0, 0, -a, -a, b, -b, a, a, c, -c]),
    ]
    low = [0.03516384, 0, -0.08832942, 0.23389032, 0.76027237, 0.5875183, 0, -0.11430184, 0, 0]
    high = [value * (-1) ** index for index, value in enumerate(low[::-1])]
    later = [_orthogonal(low, high), _orthogonal(low[::-1], high[::-1])]
    return list(zip(first, later, strict=True))


class DualTree:
    """The dual-tree complex wavelet transform: six directions a level, nearly shift invariant.

    It is a tight frame made of four separable transforms, one for each choice of tree along each
    axis, and is scaled so that a coefficient's magnitude compares with those of one of them.
    """

    def __init__(self) -> None:
        trees = _trees()
        self._parts = [
            Separable((down[0], across[0]), (down[1], across[1]))
            for down in trees
            for across in trees
        ]

    def analyse(self, image: np.ndarray, levels: int) -> Pyramid:
        """Return complex coefficients, and the four coarse images."""
        parts = [part.analyse(image, levels) for part in self._parts]
        details = [
            np.concatenate([(aa - bb) + 1j * (ab + ba), (aa + bb) + 1j * (ab - ba)]) / 2
            for aa, ab, ba, bb in zip(*(part.levels for part in parts), strict=True)
        ]
        return Pyramid(np.stack([part.coarse for part in parts]), details)

    def synthesise(self, pyramid: Pyramid) -> np.ndarray:
        """Undo ``analyse``."""
        sums = [(bands[:3] + bands[3:], bands[:3] - bands[3:]) for bands in pyramid.levels]
        trees = zip(*((s.real, s.imag, d.imag, -d.real) for s, d in sums), strict=True)
        images = [
            part.synthesise(Pyramid(coarse, list(levels)))
            for part, coarse, levels in zip(self._parts, pyramid.coarse, trees, strict=True)
        ]
        return np.sum(images, axis=0) / 4
