"""The orthonormal bases that single-pixel cameras show, with their fast transforms.

Images are flattened row by row, as are the coefficients. Function 0 of each basis is constant.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft, linalg

from proxfold.compressive.sensing.spectrum import cosine_transform

_RADIX = 32
"""Products with Hadamard matrices of this size beat butterflies, in NumPy."""
_FACTOR = linalg.hadamard(_RADIX)


@dataclass(frozen=True)
class Basis(ABC):
    """A real orthonormal basis of the images of one shape."""

    shape: tuple[int, int]

    @property
    def size(self) -> int:
        """N."""
        return math.prod(self.shape)

    @classmethod
    def suits(cls, shape: tuple[int, int]) -> bool:
        """Tell whether there is such a basis for this shape."""
        return all(side.bit_count() == 1 for side in shape)

    @abstractmethod
    def analyse(self, images: np.ndarray) -> np.ndarray:
        """Return the coefficients. Both have the shape (count, N)."""

    @abstractmethod
    def synthesise(self, coefficients: np.ndarray) -> np.ndarray:
        """Undo ``analyse``."""

    @abstractmethod
    def variances(self, spectrum: np.ndarray) -> np.ndarray:
        """Return about each coefficient's variance, given those of the cosine coefficients."""

    def lengths(self) -> np.ndarray:
        """Return the length of each function, when it is scaled to swing between −1 and 1."""
        return np.full(self.size, math.sqrt(self.size))


class Walsh(Basis):
    """The rows of Sylvester's Hadamard matrix of order N, in its natural order."""

    def analyse(self, images: np.ndarray) -> np.ndarray:
        """Transform a few binary digits of the pixels' index at a time."""
        count, left = len(images), self.size
        while left > 1:
            radix = min(left, _RADIX)
            factor = _FACTOR[:radix, :radix].astype(images.dtype) / math.sqrt(radix)
            images, left = images.reshape(count, radix, -1).swapaxes(1, 2) @ factor, left // radix
        return images.reshape(count, -1)

    def synthesise(self, coefficients: np.ndarray) -> np.ndarray:
        """Transform again, since the transform is its own inverse."""
        return self.analyse(coefficients)

    def variances(self, spectrum: np.ndarray) -> np.ndarray:
        """Return each coefficient's variance."""
        down, across = (linalg.hadamard(side) / math.sqrt(side) for side in self.shape)
        return _separable_variances(down, across, spectrum)

    def sequencies(self) -> tuple[np.ndarray, np.ndarray]:
        """Return how often the sign changes in each factor, down and across."""
        down, across = (np.count_nonzero(np.diff(linalg.hadamard(n)), axis=1) for n in self.shape)
        return down, across


class Haar(Basis):
    """Haar's wavelets to the last level, in Mallat's layout with the coarsest at the top left."""

    def analyse(self, images: np.ndarray) -> np.ndarray:
        """Split the coarse corner into sums and differences, level by level."""
        result = images.reshape(-1, *self.shape).copy()
        for corner in self._corners(result):
            even, odd, half = corner[..., ::2], corner[..., 1::2], corner.shape[-1] // 2
            corner[..., :half], corner[..., half:] = (even + odd) / 2**0.5, (even - odd) / 2**0.5
        return result.reshape(images.shape)

    def synthesise(self, coefficients: np.ndarray) -> np.ndarray:
        """Undo ``analyse``."""
        result = coefficients.reshape(-1, *self.shape).copy()
        for corner in reversed(list(self._corners(result))):
            sums, steps = np.split(corner / 2**0.5, 2, axis=-1)
            corner[..., ::2], corner[..., 1::2] = sums + steps, sums - steps
        return result.reshape(coefficients.shape)

    def variances(self, spectrum: np.ndarray) -> np.ndarray:
        """Give each band the variance of the wavelet in its middle."""
        result = np.full(self.shape, spectrum[0])
        for band in self._bands():
            middle = np.zeros(self.shape)
            middle[tuple((part.start + part.stop) // 2 for part in band)] = 1
            wavelet = self.synthesise(middle.reshape(1, -1))
            result[band] = np.square(cosine_transform(wavelet, self.shape)[0]) @ spectrum
        return result.ravel()

    def lengths(self) -> np.ndarray:
        """Return the root of the area on which each wavelet is not zero."""
        counts = np.ones(self.shape)
        for band in self._bands():
            counts[band] = counts[band].size
        return np.sqrt(self.size / counts).ravel()

    def _levels(self) -> list[tuple[int, int]]:
        height, width = self.shape
        count = max(self.shape).bit_length() - 1
        return [(max(height >> level, 1), max(width >> level, 1)) for level in range(count)]

    def _corners(self, images: np.ndarray) -> Iterator[np.ndarray]:
        """Yield views whose last axis is the one to transform next."""
        for height, width in self._levels():
            corner = images[:, :height, :width]
            yield from (view for view in (corner, corner.swapaxes(1, 2)) if view.shape[-1] > 1)

    def _bands(self) -> Iterator[tuple[slice, slice]]:
        for level in self._levels():
            down, across = (
                [slice(0, n // 2), slice(n // 2, n)] if n > 1 else [slice(0, 1)] for n in level
            )
            yield from [(rows, columns) for rows in down for columns in across][1:]


class Fourier(Basis):
    """Cosines and sines, laid out as ``fft2`` lays out frequencies.

    Of two opposite frequencies, the one with the lower index holds the real part of its Fourier
    coefficient, and the other the imaginary part of its own.
    """

    @classmethod
    def suits(cls, shape: tuple[int, int]) -> bool:
        """Tell that any shape has this basis."""
        return True

    @cached_property
    def opposites(self) -> np.ndarray:
        """The index of each frequency's negative."""
        return np.ravel_multi_index(tuple(-np.indices(self.shape)), self.shape, "wrap").ravel()

    @cached_property
    def _factors(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether each coefficient is an imaginary part, and by what it is scaled."""
        index = np.arange(self.size)
        return index > self.opposites, np.where(index == self.opposites, 1, 2**0.5)

    def analyse(self, images: np.ndarray) -> np.ndarray:
        """Return the real or the imaginary part of each Fourier coefficient."""
        spectra = fft.fft2(images.reshape(-1, *self.shape), norm="ortho").reshape(images.shape)
        sine, scale = self._factors
        return (np.where(sine, spectra.imag, spectra.real) * scale).astype(images.dtype)

    def synthesise(self, coefficients: np.ndarray) -> np.ndarray:
        """Undo ``analyse``."""
        sine, scale = self._factors
        scaled = (coefficients * scale).astype(coefficients.dtype)
        spectra = np.where(sine, 1j * scaled, scaled).reshape(-1, *self.shape)
        return fft.ifft2(spectra, norm="ortho").real.reshape(coefficients.shape)

    def variances(self, spectrum: np.ndarray) -> np.ndarray:
        """Return each coefficient's variance, if sine and cosine share it evenly."""
        down, across = (linalg.dft(side, "sqrtn") for side in self.shape)
        return _separable_variances(down, across, spectrum)

    def lengths(self) -> np.ndarray:
        """Return the length of each cosine and sine."""
        return super().lengths() / self._factors[1]


def _separable_variances(down: np.ndarray, across: np.ndarray, spectrum: np.ndarray) -> np.ndarray:
    left, right = (np.abs(fft.dct(factors, norm="ortho")) ** 2 for factors in (down, across))
    return (left @ spectrum.reshape(len(left), len(right)) @ right.T).ravel()
